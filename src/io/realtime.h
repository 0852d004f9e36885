#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "core/clock.h"
#include "geo/point.h"

namespace tripcast::io {

// Text is empty where the feed has none.
struct vehicle_position {
  std::string_view vehicle, trip, route, start_time;
  epoch_seconds time;  // its own, or else the header's; 0 if neither has one
  std::optional<geo::point> place;
};

// Visits the vehicle positions of one GTFS-Realtime message. Returns false if the bytes are no such message.
bool read_vehicle_positions(std::string_view bytes, std::function<void(vehicle_position const&)> const& visit);

}  // namespace tripcast::io
