#include "report/charts.h"

#include <cmath>
#include <cstdlib>
#include <format>

namespace tripcast::report {

json rounded(std::span<double const> values) {
  json list = json::array();
  for (double const value : values) {
    if (std::abs(value) < 1e15 && (std::abs(value) >= 1000 || value == std::round(value))) {
      list.push_back(std::llround(value));
    } else {
      list.push_back(std::strtod(std::format("{:.4g}", value).c_str(), nullptr));
    }
  }
  return list;
}

json named_values(std::vector<series> const& all) {
  json list = json::array();
  for (auto const& one : all) list.push_back({{"name", one.name}, {"values", rounded(one.values)}});
  return list;
}

json table(json rows) { return {{"kind", "table"}, {"rows", std::move(rows)}}; }

json lines(axes const& names, std::span<double const> x, std::vector<series> const& all) {
  return {{"kind", "lines"}, {"xName", names.x}, {"yName", names.y}, {"x", rounded(x)}, {"series", named_values(all)}};
}

json histogram(axes const& names, double step, std::span<double const> values) {
  return {{"kind", "histogram"}, {"xName", names.x}, {"yName", names.y}, {"step", step}, {"values", rounded(values)}};
}

json bars(std::string const& axis, std::vector<std::string> const& labels, std::span<double const> values) {
  return {{"kind", "bars"}, {"xName", axis}, {"labels", labels}, {"values", rounded(values)}};
}

json scatter(axes const& names, std::span<double const> x, std::span<double const> y) {
  return {{"kind", "scatter"}, {"xName", names.x}, {"yName", names.y}, {"x", rounded(x)}, {"y", rounded(y)}};
}

json heat_maps(axes const& names, std::string const& unit, std::vector<std::string> const& labels,
               std::vector<grid> const& grids) {
  json block{{"kind", "heatMaps"}, {"xName", names.x}, {"yName", names.y}, {"unit", unit}, {"labels", labels}};
  for (auto const& one : grids) {
    json rows = json::array();
    for (auto const& row : one.rows) rows.push_back(rounded(row));
    block["grids"].push_back({{"name", one.name}, {"rows", std::move(rows)}});
  }
  return block;
}

json links(std::vector<link> const& all) {
  json block{{"kind", "links"}, {"links", json::array()}};
  for (auto const& one : all) {
    block["links"].push_back(
        {{"text", one.text}, {"file", one.file}, {"description", one.description}, {"commands", one.commands}});
  }
  return block;
}

}  // namespace tripcast::report
