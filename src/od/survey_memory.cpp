#include "od/survey_memory.h"

#include <algorithm>

#include "od/evidence.h"
#include "od/sampling.h"

namespace tripcast::od {
namespace {

// Another city may number its zones alike.
constexpr double same_zone_metres = 500;

// Fits a stage, and keeps its correction only for the origins that it has evidence for.
void correct(values& log_trips, features const& inputs, std::vector<bool> const& has_evidence, survey const& truth,
             cell_space const& cells, run_context const& context) {
  auto corrected = log_trips;
  improve(corrected, inputs, truth, cells, context);
  for (std::size_t pair = 0; pair < cells.pairs(); ++pair) {
    auto const first = pair * cells.hours();
    if (has_evidence[cells.origin(pair)]) std::copy_n(&corrected[first], cells.hours(), &log_trips[first]);
  }
}

}  // namespace

survey_memory::survey_memory(city_data const& city, survey const& truth, values const& log_trips,
                             values unseen_log_trips, run_context const& context)
    : zone_ids_(city.zones->ids.names()), centres_(city.zones->centres), log_factors_(std::move(unseen_log_trips)) {
  auto const& cells = *city.cells;
  auto const is_surveyed = truth.surveyed_origins(cells);
  std::vector<bool> is_group_surveyed(cells.groups()), is_in_surveyed_group(cells.zones());
  for (id_index zone = 0; zone < cells.zones(); ++zone) {
    if (is_surveyed[zone]) is_group_surveyed[cells.group(zone)] = true;
  }
  for (id_index zone = 0; zone < cells.zones(); ++zone)
    is_in_surveyed_group[zone] = is_group_surveyed[cells.group(zone)];

  auto& estimate = log_factors_;
  correct(estimate, other_origins(exp_of(estimate, context), truth, cells, context), is_in_surveyed_group, truth, cells,
          context);
  correct(estimate, same_origin(exp_of(estimate, context), truth, cells, context), is_surveyed, truth, cells, context);
  for (std::size_t cell = 0; cell < cells.size(); ++cell) log_factors_[cell] -= log_trips[cell];
  for (std::size_t pair = 0; pair < cells.pairs(); ++pair)
    ends_.insert(ends_.end(), {cells.origin(pair), cells.destination(pair)});
}

survey_memory::survey_memory(model_file const& file)
    : zone_ids_(file.header.at("memory_zones")),
      centres_(file.get<geo::point>("memory.centres")),
      ends_(file.get<id_index>("memory.pairs")),
      log_factors_(file.get<float>("memory.factors")) {
  model_file::check(centres_.size() == zone_ids_.size() && !ends_.empty() && std::ranges::max(ends_) < zone_ids_.size(),
                    "memory");
}

void survey_memory::save(model_file& file) const {
  file.header["memory_zones"] = zone_ids_;
  file.put("memory.centres", centres_);
  file.put("memory.pairs", ends_);
  file.put("memory.factors", log_factors_);
}

void survey_memory::add_to(values& log_trips, city_data const& city) const {
  auto const& cells = *city.cells;
  model_file::check(2 * log_factors_.size() == ends_.size() * cells.hours(), "memory");
  std::vector<id_index> now;
  for (std::size_t i = 0; i < zone_ids_.size(); ++i) {
    auto const zone = city.zones->ids.find(zone_ids_[i]);
    now.push_back(
        zone != no_id && geo::metres_between(centres_[i], city.zones->centres[zone]) < same_zone_metres ? zone : no_id);
  }
  for (std::size_t pair = 0; pair < ends_.size() / 2; ++pair) {
    auto const from = now[ends_[2 * pair]], to = now[ends_[2 * pair + 1]];
    if (from == no_id || to == no_id || !cells.has_pair(from, to)) continue;
    for (std::size_t hour = 0; hour < cells.hours(); ++hour) {
      log_trips[cells.pair(from, to) * cells.hours() + hour] += log_factors_[pair * cells.hours() + hour];
    }
  }
}

}  // namespace tripcast::od
