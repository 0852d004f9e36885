#pragma once

#include <map>

#include "core/clock.h"
#include "core/random.h"
#include "core/table.h"
#include "geo/point.h"

namespace tripcast::city {

// Routes that cross the city in pairs, each pair sharing its first half. Ten buses run each, every ten minutes both
// ways. Links slow down in the peaks and in passing jams; drivers differ, and wait at timepoints when early.
class bus_system {
 public:
  bus_system(std::size_t routes, std::uint64_t seed) : routes_(routes), random_(seed) {}

  // The text of each file of the GTFS feed, by its name.
  std::map<std::string, std::string> feed() const;
  // timestamp, vehicle_id, trip_id, route_id, latitude, longitude: every 30 seconds, with noise and wild fixes.
  table_stream positions(int days) const;
  // When a trip really reaches each stop, in seconds of the day. A route's even trips run outward.
  std::vector<double> arrivals(std::size_t route, int trip, int day) const;

  static constexpr epoch_day first_day = 20150;  // Monday 2025-03-03
  static constexpr int stops = 30, trips = 200;

 private:
  geo::point place(std::size_t route, double stop) const;

  std::size_t routes_;
  random_stream random_;
};

}  // namespace tripcast::city
