#include "eta/route_line.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "core/parallel.h"

namespace tripcast::eta {

std::pair<float, float> route_line::segment::project(float east, float north) const {
  float const ahead = std::clamp((east - x) * dx + (north - y) * dy, 0.0F, length), u = east - x - ahead * dx,
              v = north - y - ahead * dy;
  return {std::sqrt(u * u + v * v), along + ahead};
}

route_line::route_line(std::span<geo::point const> shape, std::span<geo::point const> stop_places, double radius)
    : plane_(stop_places[0]) {
  bool const has_shape = shape.size() >= 2;
  auto const corners = has_shape ? shape : stop_places;
  double along = 0;
  for (std::size_t i = 1; i < corners.size(); ++i) {
    double const x = plane_.east(corners[i - 1]), y = plane_.north(corners[i - 1]), dx = plane_.east(corners[i]) - x,
                 dy = plane_.north(corners[i]) - y;
    double const length = std::hypot(dx, dy),
                 tolerance = has_shape ? std::max(60.0, radius) : std::max({4 * radius, 0.3 * length, 60.0});
    if (length == 0 && (i + 1 < corners.size() || !segments_.empty())) continue;
    auto const narrow = [](double value) { return static_cast<float>(value); };
    segments_.push_back({narrow(x), narrow(y), narrow(dx / (length + 1e-9)), narrow(dy / (length + 1e-9)),
                         narrow(along), narrow(length), narrow(tolerance)});
    along += length;
  }
  place_stops(stop_places);
  for (std::size_t i = 0; i < stops.size(); ++i) {
    auto const reach = [&](std::size_t other) {
      return std::min(static_cast<float>(radius), std::abs(stops[other] - stops[i]) / 2);
    };
    arrivals.push_back(stops[i] - reach(i > 0 ? i - 1 : i));
    departures.push_back(stops[i] + reach(i + 1 < stops.size() ? i + 1 : i));
  }
}

// The least total offset that keeps the stops in order, which tells the passes of a loop apart.
void route_line::place_stops(std::span<geo::point const> places) {
  std::size_t const count = segments_.size();
  std::vector<float> cost(places.size() * count);
  auto const project = [&](std::size_t stop, std::size_t i) {
    return segments_[i].project(static_cast<float>(plane_.east(places[stop])),
                                static_cast<float>(plane_.north(places[stop])));
  };
  for (std::size_t stop = 0; stop < places.size(); ++stop) {
    float before = stop == 0 ? 0 : std::numeric_limits<float>::infinity();
    for (std::size_t i = 0; i < count; ++i) {
      if (stop > 0) before = std::min(before, cost[(stop - 1) * count + i]);
      cost[stop * count + i] = before + project(stop, i).first;
    }
  }
  stops.resize(places.size());
  for (std::size_t stop = places.size(), end = count; stop-- > 0;) {
    end = std::min_element(&cost[stop * count], &cost[stop * count] + end) - &cost[stop * count] + 1;
    stops[stop] = project(stop, end - 1).second;
  }
  for (std::size_t stop = 1; stop < stops.size(); ++stop) stops[stop] = std::max(stops[stop], stops[stop - 1]);
}

void route_line::find(geo::point place, float from, float to, std::vector<spot>& spots) const {
  spots.clear();
  auto const east = static_cast<float>(plane_.east(place)), north = static_cast<float>(plane_.north(place));
  auto const after = [&](float along, auto first) {
    return std::ranges::upper_bound(first, segments_.end(), along, {}, &segment::along);
  };
  float before = std::numeric_limits<float>::infinity();
  bool was_nearing = false;
  for (auto one = std::max(after(from, segments_.begin()), segments_.begin() + 1) - 1;
       one != segments_.end() && one->along <= to;) {
    auto const [offset, along] = one->project(east, north);
    bool const is_nearing = offset < before && offset <= one->tolerance;
    if (is_nearing && was_nearing) spots.pop_back();
    if (is_nearing) spots.push_back({along, offset / one->tolerance});
    was_nearing = is_nearing;
    before = offset;
    // The line cannot come near sooner than it is far, so those segments are skipped.
    float const clear = one->along + one->length + offset - 2 * one->tolerance;
    one = offset > 4 * one->tolerance ? std::max(one + 1, after(clear, one) - 1) : one + 1;
  }
}

route_lines::route_lines(geo::timetable const& feed, double radius, run_context const& context)
    : of_trip(feed.trips.size(), no_id) {
  std::map<std::vector<id_index>, id_index> known;
  for (id_index i = 0; i < feed.trips.size(); ++i) {
    if (feed.trips[i].calls.empty()) continue;
    std::vector key{feed.trips[i].route, feed.trips[i].shape};
    for (auto const& call : feed.trips[i].calls) key.push_back(call.stop);
    of_trip[i] = known.emplace(std::move(key), known.size()).first->second;
    trips.resize(known.size());
    trips[of_trip[i]].push_back(i);
  }
  std::vector<std::optional<route_line>> made(trips.size());
  parallel_for(
      context, trips.size(),
      [&](std::size_t line) {
        auto const& trip = feed.trips[trips[line][0]];
        std::vector<geo::point> places(trip.calls.size());
        std::ranges::transform(trip.calls, places.begin(),
                               [&](auto const& call) { return feed.stops[call.stop].place; });
        made[line].emplace(trip.shape < feed.shapes.size() ? feed.shapes[trip.shape] : std::span<geo::point const>(),
                           places, radius);
      },
      "Placing stops on their routes");
  for (auto& line : made) lines.push_back(std::move(*line));
}

}  // namespace tripcast::eta
