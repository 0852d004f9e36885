#include "io/realtime.h"

#include <gtfs_realtime.upb.h>

#include <algorithm>
#include <format>
#include <memory>
#include <span>

#include "core/json.h"
#include "core/text.h"
#include "io/time_text.h"

namespace tripcast::io {

namespace {

// Throws json::exception if a field is missing or of another type.
vehicle_position position_in(nlohmann::json const& fields) {
  auto const text = [&](char const* name) -> std::string {
    auto const value = fields.find(name);
    return value == fields.end() || value->is_null() ? ""
           : value->is_number_integer()              ? value->dump()
                                                     : value->get<std::string>();
  };
  auto const& stamp = fields.at("timestamp");
  auto const time = stamp.is_number() ? time_from_number(stamp) : parse_time(stamp.get<std::string>());
  return {text("vehicle_id"),
          text("trip_id"),
          text("route_id"),
          text("start_time"),
          time && time->is_instant ? time->seconds : 0,
          {fields.at("latitude"), fields.at("longitude")}};
}

}  // namespace

bool read_vehicle_positions(std::string_view bytes, std::function<void(vehicle_position const&)> const& visit) {
  std::unique_ptr<upb_Arena, void (*)(upb_Arena*)> const arena(upb_Arena_New(), upb_Arena_Free);
  auto const* const feed = realtime_Feed_parse(bytes.data(), bytes.size(), arena.get());
  if (feed == nullptr || !realtime_Feed_has_header(feed)) return false;
  auto const text = [](upb_StringView view) { return std::string_view(view.data, view.size); };
  std::size_t count = 0;
  auto const* const entities = realtime_Feed_entities(feed, &count);
  for (auto const* entity : std::span(entities, count)) {
    auto const* const report = realtime_Entity_vehicle(entity);
    if (report == nullptr) continue;
    auto const time = realtime_VehiclePosition_has_timestamp(report)
                          ? realtime_VehiclePosition_timestamp(report)
                          : realtime_Header_timestamp(realtime_Feed_header(feed));
    vehicle_position one{.time = static_cast<epoch_seconds>(std::min<std::uint64_t>(time, 1ULL << 40))};
    if (auto const* vehicle = realtime_VehiclePosition_vehicle(report)) {
      one.vehicle =
          text(realtime_Vehicle_has_id(vehicle) ? realtime_Vehicle_id(vehicle) : realtime_Vehicle_label(vehicle));
    }
    if (one.vehicle.empty()) one.vehicle = text(realtime_Entity_id(entity));
    if (auto const* trip = realtime_VehiclePosition_trip(report)) {
      one.trip = text(realtime_Trip_trip_id(trip));
      one.route = text(realtime_Trip_route_id(trip));
      one.start_time = text(realtime_Trip_start_time(trip));
    }
    if (auto const* place = realtime_VehiclePosition_position(report))
      one.place = {realtime_Position_latitude(place), realtime_Position_longitude(place)};
    visit(one);
  }
  return true;
}

std::expected<std::vector<vehicle_position>, std::string> parse_positions(std::string_view bytes, bool is_json) {
  std::vector<vehicle_position> positions;
  auto const add = [&](vehicle_position const& one) {
    if (positions.size() <= most_positions) positions.push_back(one);
  };
  if (is_json) {
    try {
      auto const list = nlohmann::json::parse(bytes);
      if (!list.is_array()) return std::unexpected("is not a JSON array");
      for (auto const& fields : list) add(position_in(fields));
    } catch (json::exception const& failure) {
      return std::unexpected(std::format("is not a list of positions ({:.200})", failure.what()));
    }
  } else if (!read_vehicle_positions(bytes, add)) {
    return std::unexpected("is not a GTFS-Realtime message");
  }
  if (positions.size() > most_positions) return std::unexpected("has over " + counted(most_positions, "position"));
  return positions;
}

}  // namespace tripcast::io
