#pragma once

#include <array>
#include <map>
#include <optional>

#include "core/partitions.h"
#include "core/trip_matrix.h"
#include "geo/zone_locator.h"
#include "od/traces.h"

namespace tripcast::od {

struct zoned_trip : trip {
  id_index origin, destination;  // no_id outside the zones
};

// What a report may show of the trips: sums over devices, and nothing of any one.
struct trip_statistics {
  static constexpr double step_minutes = 2, step_km = 0.5;
  struct flow {
    std::size_t trips = 0, devices = 0;
  };

  trace_counts counts;
  std::size_t trips = 0, inside_zones = 0, ends_inside = 0, devices_with_trips = 0;
  std::array<double, 24> by_hour{};
  std::array<double, 45> by_duration{};
  std::array<double, 40> by_length{};
  std::map<std::pair<id_index, id_index>, flow> flows;  // only if asked for

  // The busiest pairs of different zones among those that several devices travel.
  std::vector<trip_matrix::cell> strongest_flows(std::size_t count, std::size_t least_devices) const;
};

// Takes the fixes of any number of devices in any order, and then gives their trips a batch at a time.
class trip_extractor {
 public:
  trip_extractor(geo::zones const& city, run_context& context);

  trip_rules rules;
  id_pool devices;
  std::optional<local_clock> clock;  // for the hours of instants
  bool counts_flows = false;

  void add(fix const& one) { fixes_.add(partition_of_(one.device), one); }

  std::size_t batches() const;
  // Each batch may be taken once. A device's trips come together, in order of time.
  std::vector<zoned_trip> take_batch(std::size_t batch);

  trip_statistics const& statistics() const { return statistics_; }
  std::size_t spilled_bytes() const { return fixes_.spilled_bytes(); }

 private:
  std::vector<zoned_trip> trips_of(std::vector<fix> fixes, trace_counts& counts) const;
  void tally(std::span<zoned_trip const> one_device);

  geo::zone_locator locator_;
  run_context& context_;
  id_partitioner partition_of_{devices};
  partitions<fix> fixes_;
  trip_statistics statistics_;
};

}  // namespace tripcast::od
