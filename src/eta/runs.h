#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/clock.h"
#include "core/ids.h"

namespace tripcast::eta {

constexpr int longest_link_seconds = 3600;  // more between two stops is a fault in the data

// An arrivals table. Times are instants, and 0 where they are not known.
struct run_table {
  struct run {
    epoch_day day;
    id_index trip, start, route, vehicle;  // `start` and `vehicle` may be no_id
    std::size_t first, end;                // of its calls
  };
  struct call {
    int sequence;
    id_index stop;
    id_index link;                   // from the stop before; no_id at the first
    std::uint32_t time, known, due;  // the passage, when it became known, and the timetable's
    bool is_timepoint = true;
  };
  // A traffic flow's travel time over a link.
  struct flow {
    std::uint32_t time;
    id_index link;
    float seconds;
  };

  std::string timezone;
  id_pool trips, starts, routes, vehicles, stops;
  std::vector<std::pair<id_index, id_index>> links;
  std::vector<run> runs;
  std::vector<call> calls;
  std::vector<flow> flows;  // by time

  std::span<call const> calls_of(run const& one) const {
    return std::span(calls).subspan(one.first, one.end - one.first);
  }
  // The time over the link that ends at a call; NaN unless both its ends were seen.
  float took(std::size_t index) const {
    auto const& own = calls[index];
    bool const is_sound = own.link != no_id && own.time != 0 && calls[index - 1].time != 0 &&
                          own.time - calls[index - 1].time <= longest_link_seconds;
    return is_sound ? static_cast<float>(own.time - calls[index - 1].time) : std::numeric_limits<float>::quiet_NaN();
  }
  // Without the passages that became known at or after the instant.
  run_table known_before(std::uint32_t instant) const;
};

// a - b, in seconds.
inline float seconds_from(std::uint32_t b, std::uint32_t a) { return static_cast<float>(std::int64_t{a} - b); }

}  // namespace tripcast::eta
