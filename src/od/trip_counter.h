#pragma once

#include <set>
#include <vector>

#include "core/clock.h"
#include "core/partitions.h"

namespace tripcast::od {

// Counts trips by pair of zones and start time, for more trips than memory holds.
class trip_counter {
 public:
  struct record {
    epoch_seconds start;
    id_index origin, destination, device;
    float trips;
  };
  struct cell {
    epoch_seconds time;
    id_index origin, destination;
    double trips;
  };
  struct result {
    std::vector<cell> cells;  // in no particular order
    std::size_t suppressed_cells = 0;
    double suppressed_trips = 0;
  };

  explicit trip_counter(run_context& context) : context_(context), records_(context) {}
  void add(record const& trip) { records_.add((trip.origin * 31 + trip.destination) % partition_count, trip); }

  // Sums the trips of `days` by `time_of(start)`. A cell with fewer than `least_devices` devices is suppressed.
  result count(std::set<epoch_day> const& days, std::function<epoch_seconds(epoch_seconds)> const& time_of,
               std::size_t least_devices);

 private:
  run_context& context_;
  partitions<record> records_;
};

}  // namespace tripcast::od
