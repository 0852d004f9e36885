#pragma once

#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "core/clock.h"
#include "core/ids.h"
#include "geo/point.h"

namespace tripcast::od {

// A GPS position in 16 bytes, to about a centimetre, from 1970 to 2106.
struct fix {
  std::uint32_t device : 31, is_occupied : 1;
  std::uint32_t time;
  std::int32_t lat, lon;

  static constexpr double per_degree = 1e7;
  static std::int32_t units(double degrees) {
    return static_cast<std::int32_t>(degrees * per_degree + std::copysign(0.5, degrees));
  }
  geo::point place() const { return {lat / per_degree, lon / per_degree}; }
};

struct trip {
  id_index device;
  epoch_seconds start, end;
  geo::point from, to;
};

struct trip_rules {
  bool uses_flag = false;
  double stay_metres = 200, stay_seconds = 600;
  double gap_seconds = 600;
  double least_seconds = 60, most_seconds = 7200;
  double fastest_km_per_hour = 200;
};

struct trace_counts {
  std::size_t repeated = 0, conflicting = 0, jumps = 0;                      // fixes dropped
  std::size_t too_short = 0, too_long = 0, with_gap = 0, going_nowhere = 0;  // trips left out

  void add(trace_counts const& other);
};

// Cleans one device's fixes, which are in order of time, and appends its trips. The fixes are used as scratch space.
void find_trips(std::span<fix> trace, trip_rules const& rules, std::vector<trip>& trips, trace_counts& counts);

}  // namespace tripcast::od
