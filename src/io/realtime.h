#pragma once

#include <expected>
#include <functional>

#include <string>
#include <string_view>
#include <vector>

#include "core/clock.h"
#include "geo/point.h"

namespace tripcast::io {

// Text is empty where the feed has none.
struct vehicle_position {
  std::string vehicle, trip, route, start_time;
  epoch_seconds time;  // its own, or else the header's; 0 if neither has one
  geo::point place{};  // 0, 0 if it has none
};

// Visits the vehicle positions of one GTFS-Realtime message. Returns false if the bytes are no such message.
bool read_vehicle_positions(std::string_view bytes, std::function<void(vehicle_position const&)> const& visit);

constexpr std::size_t most_positions = 200'000;  // in one message

// Such a message, or a JSON array of objects that have the columns of a table of positions. An error goes on from
// "the body".
std::expected<std::vector<vehicle_position>, std::string> parse_positions(std::string_view bytes, bool is_json);

}  // namespace tripcast::io
