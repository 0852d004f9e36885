#pragma once

#include "eta/matcher.h"
#include "eta/model.h"

namespace tripcast::eta {

// One run as riders should see it. Times are instants.
struct outlook {
  enum class stage : std::uint8_t { under_way, next_trip, left };  // the last: its vehicle has gone on to another

  id_index trip = no_id;
  epoch_day day = 0;
  int start_time = no_start;
  std::string vehicle;
  stage state = stage::under_way;
  std::uint32_t updated = 0;  // the report that it rests on
  epoch_seconds origin = 0;   // add a call's time to get when it is due
  geo::point place{};
  std::size_t next = 0;  // the first call not yet passed
  std::size_t passages = 0;
  bool is_at_stop = false;  // at the call before `next`, or at the first
  // By call. One that was passed has its passage in all three, or zeros if that was not seen.
  std::vector<arrival_forecast> calls;

  auto run() const { return std::tuple(day, trip, start_time); }
};

// The passage that a timetable promises: the arrival, or the departure at the first stop.
inline int due_seconds(geo::timetable::trip const& trip, std::size_t call) {
  return call == 0 ? trip.calls[0].departure : trip.calls[call].arrival;
}

}  // namespace tripcast::eta
