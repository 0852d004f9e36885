#include "io/realtime_writer.h"

#include <gtfs_realtime.upb.h>

#include <array>
#include <format>

#include "core/error.h"

namespace tripcast::io {
namespace {

// The specification's values.
constexpr int full_dataset = 0, scheduled = 0, unscheduled_trip = 2, unscheduled_stop = 3, stopped_at = 1,
              in_transit_to = 2;

upb_StringView view(std::string_view text) { return upb_StringView_FromDataAndSize(text.data(), text.size()); }

// A message that is built on the stack, as far as it fits there.
class draft {
 public:
  draft() : arena(upb_Arena_Init(room_.data(), room_.size(), &upb_alloc_global)), feed(realtime_Feed_new(arena)) {}
  draft(draft const&) = delete;
  draft& operator=(draft const&) = delete;
  ~draft() { upb_Arena_Free(arena); }

  realtime_Entity* entity(std::string_view id) const {
    auto* const made = realtime_Feed_add_entities(feed, arena);
    realtime_Entity_set_id(made, view(id));
    return made;
  }

  void append_to(std::string& message) const {
    std::size_t size = 0;
    char const* const bytes = realtime_Feed_serialize(feed, arena, &size);
    expect(bytes != nullptr, "memory for a message");
    message.append(bytes, size);
  }

 private:
  alignas(16) std::array<char, 32768> room_;

 public:
  upb_Arena* const arena;
  realtime_Feed* const feed;
};

void describe(realtime_Trip* out, realtime_trip const& trip) {
  realtime_Trip_set_trip_id(out, view(trip.trip));
  realtime_Trip_set_start_date(out, view(trip.start_date));
  realtime_Trip_set_schedule_relationship(out, trip.is_unscheduled ? unscheduled_trip : scheduled);
  if (!trip.route.empty()) realtime_Trip_set_route_id(out, view(trip.route));
  if (!trip.start_time.empty()) realtime_Trip_set_start_time(out, view(trip.start_time));
  if (trip.direction >= 0) realtime_Trip_set_direction_id(out, trip.direction);
}

}  // namespace

std::string realtime_header(epoch_seconds time) {
  draft const one;
  auto* const header = realtime_Feed_mutable_header(one.feed, one.arena);
  realtime_Header_set_version(header, view("2.0"));
  realtime_Header_set_incrementality(header, full_dataset);
  realtime_Header_set_timestamp(header, time);
  std::string message;
  one.append_to(message);
  return message;
}

void append_trip_update(std::string& message, realtime_trip const& trip, std::span<realtime_stop const> stops) {
  draft const one;
  auto const id =
      std::format("{}/{}{}{}", trip.trip, trip.start_date, trip.start_time.empty() ? "" : "/", trip.start_time);
  auto* const update = realtime_Entity_mutable_trip_update(one.entity(id), one.arena);
  describe(realtime_TripUpdate_mutable_trip(update, one.arena), trip);
  if (!trip.vehicle.empty())
    realtime_Vehicle_set_id(realtime_TripUpdate_mutable_vehicle(update, one.arena), view(trip.vehicle));
  realtime_TripUpdate_set_timestamp(update, trip.updated);
  for (auto const& stop : stops) {
    auto* const out = realtime_TripUpdate_add_stops(update, one.arena);
    realtime_StopUpdate_set_stop_sequence(out, stop.sequence);
    realtime_StopUpdate_set_stop_id(out, view(stop.stop));
    realtime_StopUpdate_set_schedule_relationship(out, trip.is_unscheduled ? unscheduled_stop : scheduled);
    auto* const event = stop.is_departure ? realtime_StopUpdate_mutable_departure(out, one.arena)
                                          : realtime_StopUpdate_mutable_arrival(out, one.arena);
    realtime_StopEvent_set_time(event, stop.time);
    realtime_StopEvent_set_uncertainty(event, stop.uncertainty);
    if (stop.delay) realtime_StopEvent_set_delay(event, *stop.delay);
  }
  one.append_to(message);
}

void append_vehicle_position(std::string& message, realtime_trip const& trip, geo::point place,
                             realtime_stop const& next, bool is_at_stop) {
  draft const one;
  auto* const report = realtime_Entity_mutable_vehicle(one.entity(trip.vehicle), one.arena);
  describe(realtime_VehiclePosition_mutable_trip(report, one.arena), trip);
  realtime_Vehicle_set_id(realtime_VehiclePosition_mutable_vehicle(report, one.arena), view(trip.vehicle));
  auto* const position = realtime_VehiclePosition_mutable_position(report, one.arena);
  realtime_Position_set_latitude(position, static_cast<float>(place.lat));
  realtime_Position_set_longitude(position, static_cast<float>(place.lon));
  realtime_VehiclePosition_set_timestamp(report, trip.updated);
  realtime_VehiclePosition_set_current_stop_sequence(report, next.sequence);
  realtime_VehiclePosition_set_stop_id(report, view(next.stop));
  realtime_VehiclePosition_set_current_status(report, is_at_stop ? stopped_at : in_transit_to);
  one.append_to(message);
}

}  // namespace tripcast::io
