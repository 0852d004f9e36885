#include "od/profile.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/parallel.h"

namespace tripcast::od {
namespace {

constexpr std::size_t length_steps = 30, most_blocks = 120, strongest_flows = 150;

// Calls visit(cells of one pair, km) for every pair that has trips.
void for_each_pair(matrix_rows const& matrix, geo::zones const& city, auto const& visit) {
  std::vector<trip_matrix::cell> cells;
  for (id_index origin = 0; origin < city.size(); ++origin) {
    cells.clear();
    matrix.add_cells(origin, cells);
    for (std::size_t begin = 0, end = 0; begin < cells.size(); begin = end) {
      auto pair = cells[begin];
      for (pair.trips = 0; end < cells.size() && cells[end].destination == pair.destination; ++end)
        pair.trips += cells[end].trips;
      visit(pair, std::span(cells).subspan(begin, end - begin),
            geo::metres_between(city.centres[origin], city.centres[pair.destination]) / 1000);
    }
  }
}

void keep_strongest(std::vector<trip_matrix::cell>& pairs) {
  std::ranges::stable_sort(pairs, std::greater{}, &trip_matrix::cell::trips);
  pairs.resize(std::min(pairs.size(), strongest_flows));
}

}  // namespace

double round_step(double value) {
  double const power = std::pow(10, std::floor(std::log10(value)));
  return power * (value <= power ? 1 : value <= 2 * power ? 2 : value <= 5 * power ? 5 : 10);
}

profile_frame frame_for(matrix_rows const& matrix, geo::zones const& city) {
  std::vector<double> arriving(city.size());
  double trips = 1e-30, trip_km = 0;
  for_each_pair(matrix, city, [&](trip_matrix::cell const& pair, auto, double km) {
    arriving[pair.destination] += pair.trips;
    trips += pair.trips;
    trip_km += pair.trips * km;
  });
  std::vector<id_index> order(city.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{}, [&](id_index zone) { return arriving[zone]; });
  profile_frame frame{std::vector<bool>(city.size()), round_step(std::max(0.05, 3 * trip_km / trips / length_steps))};
  for (auto const zone : std::span(order).first(block_count(order.size(), 20))) frame.is_centre[zone] = true;
  return frame;
}

matrix_profile profile_of(std::string name, matrix_rows const& matrix, geo::zones const& city,
                          profile_frame const& frame) {
  std::size_t const hours = matrix.is_hourly ? 24 : 1;
  matrix_profile profile{.name = std::move(name), .hours = hours, .block_zones = block_count(city.size(), most_blocks)};
  profile.leaving = profile.arriving = std::vector<double>(city.size() * hours);
  profile.by_hour = profile.to_centre = profile.from_centre = std::vector<double>(hours);
  profile.by_length.resize(length_steps);
  auto const blocks = block_count(city.size(), profile.block_zones);
  profile.blocks.assign(blocks, std::vector<double>(blocks));
  std::vector<std::size_t> block(city.size());
  for (std::size_t i = 0; i < city.size(); ++i) block[city.file_order[i]] = i / profile.block_zones;

  for_each_pair(matrix, city, [&](trip_matrix::cell const& pair, std::span<trip_matrix::cell const> cells, double km) {
    profile.total += pair.trips;
    profile.by_length[std::min(length_steps - 1, static_cast<std::size_t>(km / frame.length_step_km))] += pair.trips;
    profile.blocks[block[pair.origin]][block[pair.destination]] += pair.trips;
    if (pair.origin != pair.destination) profile.strongest.push_back(pair);
    if (profile.strongest.size() > 8 * strongest_flows) keep_strongest(profile.strongest);
    bool const is_from = frame.is_centre[pair.origin], is_to = frame.is_centre[pair.destination];
    for (auto const& cell : cells) {
      profile.leaving[cell.origin * hours + cell.hour] += cell.trips;
      profile.arriving[cell.destination * hours + cell.hour] += cell.trips;
      profile.by_hour[cell.hour] += cell.trips;
      if (is_from != is_to) (is_to ? profile.to_centre : profile.from_centre)[cell.hour] += cell.trips;
    }
  });
  keep_strongest(profile.strongest);
  return profile;
}

}  // namespace tripcast::od
