#include "city/phones.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace tripcast::city {
namespace {

constexpr int moving_step = 30, resting_step = 300, least_rest = 1200;
constexpr double noise_metres = 30, trips_per_day = 4.5;

}  // namespace

phones::phones(simulated_city const& city, int days) : city_(city), days_(days) {
  auto const zones = city.zones().size();
  cumulative_.resize(zones * 24 * zones);
  for (id_index from = 0; from < zones; ++from) {
    std::array<double, 24> sums{};
    for (id_index to = 0; to < zones; ++to) {
      auto const trips = city.trips(from, to);
      for (std::size_t hour = 0; hour < 24; ++hour) {
        sums[hour] += to == from ? 0 : trips[hour];
        cumulative_[(from * 24 + hour) * zones + to] = static_cast<float>(sums[hour]);
        leaving_chance_[hour] += trips[hour];
      }
    }
  }
  double const total = std::reduce(leaving_chance_.begin(), leaving_chance_.end());
  for (auto& chance : leaving_chance_) chance *= trips_per_day / total * resting_step / seconds_per_hour;
}

id_index phones::draw_destination(id_index from, int hour, random_stream& random) const {
  auto const zones = city_.zones().size();
  std::span const sums(&cumulative_[(from * 24 + hour) * zones], zones);
  return static_cast<id_index>(
      std::min<std::size_t>(zones - 1, std::ranges::upper_bound(sums, random.uniform() * sums.back()) - sums.begin()));
}

void phones::simulate(id_index device, std::vector<phone_fix>& fixes, std::vector<phone_trip>& trips) const {
  auto random = city_.random(100).branch(device);
  geo::local_plane const plane(city_.zones().centres[0]);
  auto const report = [&](epoch_seconds time, geo::point place) {
    double const luck = random.uniform(), spread = luck < 0.005 ? 4000 : noise_metres;
    double const east = plane.east(place) + spread * random.normal();
    auto const seen = plane.at(east, plane.north(place) + spread * random.normal());
    fixes.push_back({device, time,
                     luck > 0.999 ? geo::point{0, 0}
                                  : geo::point{std::round(seen.lat * 1e5) / 1e5, std::round(seen.lon * 1e5) / 1e5}});
    if (luck > 0.5 && luck < 0.505) fixes.push_back(phone_fix(fixes.back()));
  };
  auto zone = draw_destination(static_cast<id_index>(random.below(city_.zones().size())), 17, random);
  auto place = city_.place_in(zone, random);
  epoch_seconds time = midnight_of(simulated_city::first_day) + random.below(resting_step), rested_since = time,
                silent_until = 0;
  for (; time < midnight_of(simulated_city::first_day + days_); time += resting_step) {
    if (random.uniform() < 0.03) silent_until = time + random.below(4 * seconds_per_hour);
    bool const leaves = time - rested_since >= least_rest && random.uniform() < leaving_chance_.at(hour_of(time));
    if (time >= silent_until || leaves) report(time, place);
    if (!leaves) continue;

    auto const next_zone = draw_destination(zone, hour_of(time), random);
    auto const next_place = city_.place_in(next_zone, random);
    auto const steps =
        4 + static_cast<int>(geo::metres_between(place, next_place) / random.uniform(4, 9) / moving_step);
    int const tunnel = random.uniform() < 0.2 ? static_cast<int>(random.below(steps)) : steps;  // three silent minutes
    for (int step = 1; step <= steps; ++step) {
      double const done = static_cast<double>(step) / steps;
      if (step > tunnel && step <= tunnel + 6 && step < steps) continue;
      report(time + step * moving_step,
             {std::lerp(place.lat, next_place.lat, done), std::lerp(place.lon, next_place.lon, done)});
    }
    trips.push_back({time, time + steps * moving_step, zone, next_zone});
    rested_since = time = trips.back().end;
    zone = next_zone;
    place = next_place;
  }
}

table fix_columns() { return {{"device", column_type::integer}, {"time", column_type::clock_time}, {"lat"}, {"lon"}}; }

void add_fixes(table& columns, std::span<phone_fix const> fixes) {
  for (auto const& fix : fixes) {
    columns[0].integers.push_back(fix.device);
    columns[1].integers.push_back(fix.time);
    columns[2].numbers.push_back(fix.place.lat);
    columns[3].numbers.push_back(fix.place.lon);
  }
}

}  // namespace tripcast::city
