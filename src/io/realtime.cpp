#include "io/realtime.h"

#include <gtfs_realtime.upb.h>

#include <memory>
#include <span>

namespace tripcast::io {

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
    vehicle_position one{.time = static_cast<epoch_seconds>(time)};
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

}  // namespace tripcast::io
