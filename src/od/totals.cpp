#include "od/totals.h"

#include <cmath>
#include <format>
#include <numeric>
#include <utility>

#include "core/error.h"
#include "core/text.h"

namespace tripcast::od {
namespace {

constexpr double tolerance = 1e-11;
constexpr int most_rounds = 20'000;

// Where both ends of a group are fixed throughout, they must count the same trips.
void require_equal_sums(zone_totals const& totals, city_data const& city) {
  auto const& cells = *city.cells;
  if (totals.origins.empty() || totals.destinations.empty()) return;
  for (id_index first = 0; first < cells.zones(); ++first) {
    if (cells.destinations(first)[0] != first) continue;
    double out = 0, in = 0;
    for (auto const zone : cells.destinations(first)) out += totals.origins[zone], in += totals.destinations[zone];
    if (!(std::abs(out - in) > 1e-7 * out)) continue;
    auto const where = cells.groups() > 1 ? " in the group of zone " + in_quotes(city.zones->ids[first]) : "";
    throw input_error(
        "totals", std::format("the origins add up to {:.10g} trips and the destinations to {:.10g}{}", out, in, where),
        "Scale one table so that they agree, or give only one.");
  }
}

}  // namespace

balanced_trips balance(values trips, zone_totals const& totals, city_data const& city, run_context const& context) {
  auto const& cells = *city.cells;
  balanced_trips result{std::move(trips), std::vector(cells.zones(), 1.0), std::vector(cells.zones(), 1.0)};
  if (totals.origins.empty() && totals.destinations.empty()) return result;
  require_equal_sums(totals, city);

  // A method may give a whole row zero, and no factor could then meet its total.
  double const mean =
      std::accumulate(result.trips.begin(), result.trips.end(), 0.0) / static_cast<double>(cells.size());
  auto const least = static_cast<float>(mean > 0 ? 1e-6 * mean : 1);
  std::vector<double> daily(cells.pairs());
  for (std::size_t cell = 0; cell < cells.size(); ++cell) {
    daily[cell / cells.hours()] += result.trips[cell] = std::max(result.trips[cell], least);
  }

  // Meets one end's totals, and returns how far that moved the worst factor.
  auto const meet = [&](std::vector<double> const& wanted, bool is_origin) {
    auto& own = is_origin ? result.origin_factors : result.destination_factors;
    auto const& other = is_origin ? result.destination_factors : result.origin_factors;
    std::vector<double> sums(cells.zones());
    for (std::size_t pair = 0; pair < cells.pairs(); ++pair) {
      auto const from = cells.origin(pair), to = cells.destination(pair);
      sums[is_origin ? from : to] += daily[pair] * other[is_origin ? to : from];
    }
    double worst = 0;
    for (std::size_t zone = 0; zone < wanted.size(); ++zone) {
      if (std::isnan(wanted[zone])) continue;
      double const miss = wanted[zone] > 0 ? std::abs(own[zone] * sums[zone] / wanted[zone] - 1) : own[zone];
      worst = std::isnan(miss) ? 1 : std::max(worst, miss);
      own[zone] = wanted[zone] > 0 ? wanted[zone] / sums[zone] : 0;
    }
    return worst;
  };
  double miss = 1;
  for (int round = 0; round < most_rounds && miss > tolerance; ++round) {
    context.check_stop();
    double const previous = std::exchange(miss, meet(totals.destinations, false));
    miss = std::max(miss, meet(totals.origins, true));
    if (miss < 1e-6 && miss > 0.9999 * previous) break;  // the two sums differ in their last digits
  }
  if (miss > 1e-6) {
    throw input_error("totals", "no matrix meets both the origin and the destination totals",
                      "Check that the zones with a total can send and receive that many trips.");
  }
  return result;
}

matrix_rows rows_of(std::shared_ptr<balanced_trips const> estimate, city_data const& city) {
  auto const add_cells = [estimate = std::move(estimate), cells = city.cells](id_index origin,
                                                                              std::vector<trip_matrix::cell>& found) {
    for (auto const destination : cells->destinations(origin)) {
      for (std::size_t hour = 0; hour < cells->hours(); ++hour) {
        double const trips = estimate->at(*cells, cells->pair(origin, destination) * cells->hours() + hour);
        if (trips > 0) found.push_back({origin, destination, static_cast<int>(hour), trips});
      }
    }
  };
  return {city.zones->ids, city.cells->hours() > 1, add_cells};
}

}  // namespace tripcast::od
