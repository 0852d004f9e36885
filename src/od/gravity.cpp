#include "od/gravity.h"

#include <algorithm>
#include <cmath>

#include "od/pooling.h"
#include "od/sampling.h"

namespace tripcast::od {
namespace {

float floor_for(values const& data) {
  double sum = 0, positive = 0;
  for (float const value : data) {
    if (value < 0) return 0;
    sum += value;
    positive += value > 0 ? 1 : 0;
  }
  return positive > 0 ? static_cast<float>(0.03 * sum / positive) : 1;
}

// A trip inside a zone goes about half its radius.
values log_km(cell_space const& cells) {
  auto km = cells.km();
  for (id_index zone = 0; zone < cells.zones(); ++zone) km[cells.pair(zone, zone)] = cells.radius_km(zone) / 2;
  return log_of(std::move(km), 0.01F);
}

// The distances below which a fifth, a half, ... of the surveyed trips stay.
values bends_of(values const& log_distance, survey const& truth, std::size_t hours) {
  std::vector<std::pair<float, float>> trips;
  double total = 0, sum = 0;
  for (std::size_t cell = 0; cell < truth.trips.size(); ++cell) {
    if (truth.trips[cell] > 0) total += trips.emplace_back(log_distance[cell / hours], truth.trips[cell]).second;
  }
  std::ranges::sort(trips);
  values bends;
  auto next = trips.begin();
  for (double const share : {0.2, 0.5, 0.8, 0.95}) {
    while (next + 1 != trips.end() && sum + next->second < share * total) sum += next++->second;
    bends.push_back(next->first);
  }
  return bends;
}

// An hour that the survey does not cover lies between the nearest ones that it does.
values log_profile_of(survey const& truth, std::size_t hours) {
  std::vector<double> trips(hours), known(hours);
  for (std::size_t cell = 0; cell < truth.trips.size(); ++cell) {
    trips[cell % hours] += truth.trips[cell];
    known[cell % hours] += truth.is_known[cell];
  }
  values means(hours);
  for (std::size_t hour = 0; hour < hours; ++hour) {
    double sum = 0, count = 0;
    for (std::size_t step = 0; count == 0; ++step) {
      for (auto const other : {(hour + step) % hours, (hour + hours - step) % hours})
        sum += trips[other], count += known[other];
    }
    means[hour] = static_cast<float>(sum / count);
  }
  float const floor = 1e-4F * std::ranges::max(means);
  return log_of(std::move(means), floor);
}

}  // namespace

gravity_model::gravity_model(fit_task const& task)
    : log_km_bends_(bends_of(log_km(*task.city.cells), task.truth, task.city.cells->hours())),
      log_profile_(log_profile_of(task.truth, task.city.cells->hours())) {
  for (auto const* sources : {&task.city.attributes, &task.city.sensors}) {
    for (auto const& one : *sources) floors_.push_back(floor_for(one.data));
  }
  values log_trips;
  weights_ = improve(log_trips, terms(task.city, task.context), task.truth, *task.city.cells, task.context);
}

gravity_model::gravity_model(model_file const& file)
    : floors_(file.get<float>("gravity.floors")),
      log_km_bends_(file.get<float>("gravity.bends")),
      log_profile_(file.get<float>("gravity.profile")),
      weights_(learn::linear_model::load(file, "gravity")) {}

void gravity_model::save(model_file& file) const {
  file.put("gravity.floors", floors_);
  file.put("gravity.bends", log_km_bends_);
  file.put("gravity.profile", log_profile_);
  weights_.save(file, "gravity");
}

features gravity_model::terms(city_data const& city, run_context const& context) const {
  auto const& cells = *city.cells;
  model_file::check(
      floors_.size() == city.attributes.size() + city.sensors.size() && log_profile_.size() == cells.hours(),
      "gravity");
  pooler const pool(cells, context);
  features list{{"hour", level::hour, log_profile_}};
  auto floor = floors_.begin();
  for (auto const& [name, data] : city.attributes) {
    add_both_ends(list, name, *floor > 0 ? log_of(data, *floor) : data, cells);
    ++floor;
  }
  for (auto const& [name, data] : city.sensors) {
    add_both_ends(list, name, log_of(data, *floor), cells);
    add_both_ends(list, name + " nearby", log_of(pool.near_zones(data, 1), *floor), cells);
    if (cells.hours() > 1)
      add_both_ends(list, name + " daily", log_of(pool.whole_day({data, data}).seen, 24 * *floor), cells);
    ++floor;
  }

  values radius(cells.zones()), is_inside(cells.pairs());
  for (id_index zone = 0; zone < cells.zones(); ++zone) {
    radius[zone] = cells.radius_km(zone);
    is_inside[cells.pair(zone, zone)] = 1;
  }
  add_both_ends(list, "radius", log_of(radius, 0), cells);
  list.emplace_back("inside one zone", level::pair, std::move(is_inside));
  list.emplace_back("nearer zones", level::pair, log_of(cells.rank(), 1));
  auto const distance = log_km(cells);
  list.emplace_back("distance", level::pair, distance);
  for (float const bend : log_km_bends_) {
    auto beyond = distance;
    for (auto& value : beyond) value = std::max(value - bend, 0.0F);
    list.emplace_back("distance beyond a bend", level::pair, std::move(beyond));
  }
  return list;
}

values gravity_model::log_trips(city_data const& city, run_context const& context) const {
  values sums(city.cells->size());
  add_linear(weights_, terms(city, context), *city.cells, sums, context);
  return sums;
}

values gravity_model::estimate(city_data const& city, run_context const& context) const {
  return exp_of(log_trips(city, context), context);
}

method gravity_method() {
  auto made = method_of<gravity_model>("gravity", "Poisson gravity model");
  made.uses_probes = false;
  return made;
}

}  // namespace tripcast::od
