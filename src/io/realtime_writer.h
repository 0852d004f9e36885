#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/clock.h"
#include "geo/point.h"

namespace tripcast::io {

// Text that is empty is left out.
struct realtime_trip {
  std::string_view trip, route, start_date, start_time, vehicle;
  int direction = -1;
  bool is_unscheduled = false;
  epoch_seconds updated = 0;
};

struct realtime_stop {
  std::string_view stop;
  int sequence = 0;
  bool is_departure = false;
  epoch_seconds time = 0;
  std::optional<int> delay;
  int uncertainty = 0;
};

// A GTFS-Realtime message is its header and then its entities, so parts that are written apart can be joined.
std::string realtime_header(epoch_seconds time);
void append_trip_update(std::string& message, realtime_trip const& trip, std::span<realtime_stop const> stops);
void append_vehicle_position(std::string& message, realtime_trip const& trip, geo::point place,
                             realtime_stop const& next, bool is_at_stop);

}  // namespace tripcast::io
