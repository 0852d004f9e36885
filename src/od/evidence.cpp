#include "od/evidence.h"

#include <array>
#include <cmath>
#include <numeric>

#include "od/pooling.h"

namespace tripcast::od {
namespace {

double sum_of(values const& data) { return std::accumulate(data.begin(), data.end(), 0.0); }

// A probe is a sample of unknown size, so only its shares count. GPS misses short trips, so the trips inside a zone
// are taken as a sample of their own.
tally against_probe(values const& probe, values expected, cell_space const& cells) {
  auto const for_each_cell = [&](auto const& visit) {
    for (std::size_t pair = 0; pair < cells.pairs(); ++pair) {
      std::size_t const kind = cells.origin(pair) == cells.destination(pair) ? 1 : 0;
      for (std::size_t hour = 0; hour < cells.hours(); ++hour) visit(pair * cells.hours() + hour, kind);
    }
  };
  std::array<double, 2> seen{}, modelled{1e-30, 1e-30};
  for_each_cell(
      [&](std::size_t cell, std::size_t kind) { seen[kind] += probe[cell], modelled[kind] += expected[cell]; });
  std::array const scale{seen[0] / modelled[0], seen[1] / modelled[1]};
  for_each_cell(
      [&](std::size_t cell, std::size_t kind) { expected[cell] = static_cast<float>(expected[cell] * scale[kind]); });
  return {probe, std::move(expected)};
}

tally against_survey(survey const& truth, values expected) {
  for (std::size_t cell = 0; cell < expected.size(); ++cell) expected[cell] *= truth.is_known[cell];
  return {truth.trips, std::move(expected)};
}

// Rescales what is expected to the trips seen from and to each zone.
void match_margins(tally& all, float prior, cell_space const& cells, pooler const& pool) {
  for (bool const is_origin : {true, false, true}) {
    auto const daily = pool.whole_day(all);
    auto const zones = is_origin ? pool.by_origin(daily) : pool.by_destination(daily);
    for (std::size_t pair = 0; pair < cells.pairs(); ++pair) {
      auto const zone = is_origin ? cells.origin(pair) : cells.destination(pair);
      float const factor = (zones.seen[zone] + prior) / (zones.expected[zone] + prior);
      for (std::size_t hour = 0; hour < cells.hours(); ++hour) all.expected[pair * cells.hours() + hour] *= factor;
    }
  }
}

// Collects log ratios, each at a light and a heavy prior if asked: the regression then finds how far to trust a count.
struct ratio_list {
  float unit;
  features list;

  void add(std::string const& name, level by, tally const& pooled, std::initializer_list<float> priors) {
    for (float const prior : priors) list.emplace_back(name, by, pooled.log_ratio(prior * unit));
  }
  void add_ends(std::string const& name, tally const& zones, cell_space const& cells) {
    add_both_ends(list, name, zones.log_ratio(2 * unit), cells);
  }
};

}  // namespace

features competition(values const& expected, city_data const& city, run_context const& context) {
  pooler const pool(*city.cells, context);
  auto const daily = pool.whole_day({expected, {}});
  auto const both = tally{daily.seen, daily.seen};
  auto const floor = static_cast<float>(1e-3 * sum_of(daily.seen) / static_cast<double>(city.cells->zones()));
  features list;
  add_both_ends(list, "trips out", log_of(pool.by_origin(both).seen, floor), *city.cells);
  add_both_ends(list, "trips in", log_of(pool.by_destination(both).seen, floor), *city.cells);
  list.emplace_back("trips", level::cell, log_of(expected, 0));
  return list;
}

features probe_margins(values const& expected, city_data const& city, run_context const& context) {
  auto const& cells = *city.cells;
  pooler const pool(cells, context);
  ratio_list ratios{};
  for (auto const& [name, probe] : city.probes) {
    ratios.unit = trip_unit(probe);
    auto const all = against_probe(probe, expected, cells);
    for (bool const is_origin : {true, false}) {
      auto const hourly = is_origin ? pool.by_origin(all) : pool.by_destination(all);
      auto const daily = pool.whole_day(hourly);
      ratios.add_ends(name, daily, cells);
      ratios.add(name + " nearby", is_origin ? level::origin : level::destination, pool.near_zones(daily, 1), {2});
      if (cells.hours() == 1) continue;
      auto shape = hourly;  // the zone's hours, apart from its level
      for (std::size_t i = 0; i < shape.expected.size(); ++i) {
        shape.expected[i] *=
            (daily.seen[i / cells.hours()] + ratios.unit) / (daily.expected[i / cells.hours()] + ratios.unit);
      }
      auto const by = is_origin ? level::origin_hour : level::destination_hour;
      ratios.add(name + " at the hour", by, shape, {8});
      ratios.add(name + " near the hour", by, pool.near_hours(shape), {8});
      ratios.add(name + " nearby, near the hour", by, pool.near_zones(pool.near_hours(shape), 1), {8});
      if (is_origin) ratios.add(name + " in the city", level::hour, pool.by_hour(hourly), {8});
    }
  }
  return ratios.list;
}

features probe_pairs(values const& expected, city_data const& city, run_context const& context) {
  auto const& cells = *city.cells;
  pooler const pool(cells, context);
  ratio_list ratios{};
  for (auto const& [name, probe] : city.probes) {
    ratios.unit = trip_unit(probe);
    auto all = against_probe(probe, expected, cells);
    match_margins(all, ratios.unit, cells, pool);
    auto const daily = pool.whole_day(all);
    auto const around = pool.near_origins(pool.near_destinations(daily, 1), 1);
    ratios.add(name + " pair", level::pair, daily, {1, 8});
    ratios.add(name + " back", level::pair, pool.reversed(daily), {4});
    ratios.add(name + " from nearby", level::pair, pool.near_origins(daily, 1), {4});
    ratios.add(name + " to nearby", level::pair, pool.near_destinations(daily, 1), {4});
    ratios.add(name + " around", level::pair, around, {4});
    ratios.add(name + " back around", level::pair, pool.reversed(around), {4});
    if (cells.hours() == 1) continue;
    auto const smooth = pool.near_hours(all);
    ratios.add(name + " cell", level::cell, all, {4});
    ratios.add(name + " near the hour", level::cell, smooth, {4});
    ratios.add(name + " around, near the hour", level::cell, pool.near_origins(pool.near_destinations(smooth, 1), 1),
               {4});
  }
  return ratios.list;
}

features other_origins(values const& expected, survey const& truth, cell_space const& cells,
                       run_context const& context) {
  pooler const pool(cells, context);
  ratio_list ratios{trip_unit(truth.trips)};
  auto const all = against_survey(truth, expected);
  auto const daily = pool.whole_day(all);
  auto const from_nearby = pool.near_origins(daily, 0), back = pool.reversed(daily);
  ratios.add("into the destination", level::pair, pool.at_destinations(pool.by_destination(daily)) - daily, {4});
  ratios.add("from nearby", level::pair, from_nearby, {2, 16});
  ratios.add("from nearby to nearby", level::pair, pool.near_destinations(from_nearby, 1), {8});
  ratios.add("out of nearby zones", level::origin, pool.by_origin(from_nearby), {8});
  ratios.add("back", level::pair, back, {2, 16});
  ratios.add("back from nearby", level::pair, pool.near_destinations(back, 1), {8});
  ratios.add("into the origin", level::origin, pool.by_origin(back), {8});
  if (cells.hours() == 1) return ratios.list;
  auto const arriving = pool.at_destinations(pool.by_destination(all)) - all;
  ratios.add("into the destination at the hour", level::cell, arriving, {8});
  ratios.add("into the destination near the hour", level::cell, pool.near_hours(arriving), {8});
  auto const smooth = pool.near_hours(pool.near_origins(all, 0));
  ratios.add("from nearby, near the hour", level::cell, smooth, {8});
  ratios.add("from nearby to nearby, near the hour", level::cell, pool.near_destinations(smooth, 1), {8});
  ratios.add("out of nearby zones, near the hour", level::origin_hour, pool.by_origin(smooth), {8});
  ratios.add("into the origin, near the hour", level::origin_hour, pool.near_hours(pool.by_origin(pool.reversed(all))),
             {8});
  return ratios.list;
}

features same_origin(values const& expected, survey const& truth, cell_space const& cells, run_context const& context) {
  pooler const pool(cells, context);
  ratio_list ratios{trip_unit(truth.trips)};
  auto const all = against_survey(truth, expected);
  auto const daily = pool.whole_day(all);
  ratios.add("to other destinations", level::pair, pool.at_origins(pool.by_origin(daily)) - daily, {4});
  ratios.add("to nearby", level::pair, pool.near_destinations(daily, 0), {2, 16});
  if (cells.hours() == 1) return ratios.list;
  ratios.add("at other hours", level::cell, pool.each_hour(daily) - all, {4, 24});
  ratios.add("at the next hours", level::cell, pool.near_hours(all) - all, {4, 24});
  auto const leaving = pool.at_origins(pool.by_origin(all)) - all;
  ratios.add("to other destinations at the hour", level::cell, leaving, {8});
  ratios.add("to other destinations near the hour", level::cell, pool.near_hours(leaving), {8});
  auto const to_nearby = pool.near_destinations(all, 0);
  ratios.add("to nearby at the hour", level::cell, to_nearby, {8});
  ratios.add("to nearby near the hour", level::cell, pool.near_hours(to_nearby), {8});
  return ratios.list;
}

}  // namespace tripcast::od
