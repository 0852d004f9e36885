#include "report/series_charts.h"

namespace tripcast::report {

json picker(axes const& names, std::span<double const> x, bool is_time, std::vector<choice> const& choices) {
  json block{{"kind", "picker"}, {"xName", names.x},  {"yName", names.y},
             {"x", rounded(x)},  {"isTime", is_time}, {"choices", json::array()}};
  for (auto const& one : choices) {
    block["choices"].push_back({{"name", one.name},
                                {"series", named_values(one.lines)},
                                {"low", rounded(one.low)},
                                {"high", rounded(one.high)}});
  }
  return block;
}

json paths(axes const& names, std::vector<path_choice> const& choices) {
  json block{{"kind", "paths"}, {"xName", names.x}, {"yName", names.y}, {"choices", json::array()}};
  for (auto const& one : choices) {
    json lines = json::array();
    for (auto const& path : one.paths) lines.push_back(rounded(path));
    block["choices"].push_back({{"name", one.name}, {"paths", std::move(lines)}});
  }
  return block;
}

json heat_table(axes const& names, std::string const& unit, std::vector<std::string> const& columns,
                std::vector<series> const& rows) {
  return {{"kind", "heatTable"}, {"xName", names.x},   {"yName", names.y},
          {"unit", unit},        {"columns", columns}, {"rows", named_values(rows)}};
}

json calendars(std::span<epoch_day const> days, std::vector<std::string> const& categories,
               std::vector<series> const& all) {
  return {{"kind", "calendars"},
          {"days", std::vector(days.begin(), days.end())},
          {"categories", categories},
          {"series", named_values(all)}};
}

}  // namespace tripcast::report
