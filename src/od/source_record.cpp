#include "od/source_record.h"

#include <cmath>
#include <format>

#include "core/text.h"
#include "od/pooling.h"

namespace tripcast::od {
namespace {

// The same source in another year scores over 0.9; taxis against bicycles, under 0.7.
constexpr double least_likeness = 0.75;

values by_zone_and_hour(source const& one, bool is_probe, city_data const& city) {
  run_context const alone;
  return is_probe ? pooler(*city.cells, alone).by_origin({one.data, one.data}).seen : one.data;
}

struct comparison {
  double likeness;  // the overlap of the two sets of shares (Bhattacharyya), from 0 to 1
  double growth;
};

// Over the zones that both have. NaN if there are none.
comparison compare(values const& then, values const& now, std::vector<id_index> const& zone_now, std::size_t hours) {
  double total_then = 0, total_now = 0, overlap = 0;
  for (std::size_t i = 0; i < then.size(); ++i) {
    if (zone_now[i / hours] == no_id) continue;
    double const value = now[zone_now[i / hours] * hours + i % hours];
    total_then += then[i];
    total_now += value;
    overlap += std::sqrt(then[i] * value);
  }
  return {overlap / std::sqrt(total_then * total_now), total_now / total_then};
}

void match_kind(model_file const& file, city_data& city, bool is_probe, bool are_new, run_context& context) {
  std::string const kind = is_probe ? "probe" : "sensors";
  auto& given = is_probe ? city.probes : city.sensors;
  std::vector<std::string> const names = file.header.at("inputs").at(kind),
                                 zones = file.header.at("inputs").at("zones");
  auto const zone_now = id_pool(zones).positions_in(city.zones->ids);
  auto const order = std::format("Give --{} in the order of the fit: {}.", kind, listed(names));
  for (std::size_t i = 0; i < given.size(); ++i) {
    auto const now = by_zone_and_hour(given[i], is_probe, city);
    std::vector<comparison> against;
    for (std::size_t k = 0; k < names.size(); ++k) {
      auto const then = file.get<float>(std::format("inputs.{}{}", kind, k));
      model_file::check(then.size() == zones.size() * city.cells->hours(), "inputs");
      against.push_back(compare(then, now, zone_now, city.cells->hours()));
    }
    for (std::size_t k = 0; k < names.size() && !are_new; ++k) {
      bool const has_its_name = given[i].name == names[k] && names[k] != names[i];
      if (has_its_name || 1 - against[k].likeness < (1 - against[i].likeness) / 2 - 1e-6) {
        throw input_error(given[i].name,
                          std::format("it stands for {} but looks like {}", in_quotes(names[i]), in_quotes(names[k])),
                          order);
      }
    }
    if (!(against[i].likeness >= least_likeness) && !are_new) {
      throw input_error(given[i].name, "it is unlike " + in_quotes(names[i]) + ", which the model was fitted on",
                        "Give that source, or fit again. If it is the same kind of source, add --new-sources.");
    }
    double const growth = against[i].growth;
    if (!std::isnormal(growth) || std::abs(growth - 1) < 1e-5) continue;
    context.warn(std::format("{} has {:.3g} times the total of the fit; {}", in_quotes(given[i].name), growth,
                             is_probe ? "a probe is a sample, so it was rescaled" : "the estimate follows the counts"));
    if (!is_probe) continue;
    for (auto& trips : given[i].data) trips = static_cast<float>(trips / growth);
  }
}

}  // namespace

void record_sources(city_data const& city, model_file& file) {
  json inputs{{"attributes", json::array()},
              {"probe", json::array()},
              {"sensors", json::array()},
              {"zones", city.zones->ids.names()}};
  for (auto const& one : city.attributes) inputs["attributes"].push_back(one.name);
  for (bool const is_probe : {true, false}) {
    std::string const kind = is_probe ? "probe" : "sensors";
    for (auto const& one : is_probe ? city.probes : city.sensors) {
      file.put(std::format("inputs.{}{}", kind, inputs[kind].size()), by_zone_and_hour(one, is_probe, city));
      inputs[kind].push_back(one.name);
    }
  }
  file.header["inputs"] = std::move(inputs);
}

std::vector<std::string> fitted_attributes(model_file const& file) { return file.header.at("inputs").at("attributes"); }

void require_same_source_counts(model_file const& file, std::size_t probes, std::size_t sensors) {
  for (auto const& [kind, count] : {std::pair{"probe", probes}, {"sensors", sensors}}) {
    std::vector<std::string> const names = file.header.at("inputs").at(kind);
    if (names.size() == count) continue;
    throw input_error(
        "model",
        std::format("it was fitted with {} --{} ({}), but {} came now", names.size(), kind, listed(names), count),
        "Give the same sources in the same order, or fit again.");
  }
}

void match_sources(model_file const& file, city_data& city, bool are_new, run_context& context) {
  require_same_source_counts(file, city.probes.size(), city.sensors.size());
  for (bool const is_probe : {true, false}) match_kind(file, city, is_probe, are_new, context);
}

}  // namespace tripcast::od
