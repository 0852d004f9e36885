#pragma once

#include <bitset>
#include <map>
#include <span>
#include <vector>

#include "core/clock.h"
#include "core/ids.h"
#include "geo/point.h"

namespace tripcast::geo {

// A GTFS feed: where vehicles run, and when. Times are seconds from `origin_of` the service day.
struct timetable {
  struct stop {
    std::string name;
    point place{};
    id_index parent = no_id;
  };
  struct call {
    id_index stop;
    int sequence;
    int arrival, departure;  // filled in by distance where the feed leaves them blank
    bool is_timepoint;       // the feed gives its time as exact
  };
  struct frequency {
    int start, end, headway;
    bool is_exact;
  };
  struct trip {
    id_index route = no_id, service = no_id, shape = no_id, block = no_id;
    int direction = -1;
    std::vector<call> calls;  // in order; none if the trip is of no use
    std::vector<frequency> frequencies;
  };
  struct service {
    std::bitset<7> weekdays;
    epoch_day first = 0, last = -1;
    std::map<epoch_day, bool> exceptions;  // whether it runs

    bool runs_on(epoch_day day) const {
      auto const exception = exceptions.find(day);
      return exception != exceptions.end() ? exception->second
                                           : day >= first && day <= last && weekdays[weekday_of(day)];
    }
  };

  std::string timezone;
  id_pool stop_ids, route_ids, trip_ids;
  std::vector<stop> stops;
  std::vector<std::string> route_names;
  std::vector<trip> trips;
  std::vector<service> services;
  std::vector<std::vector<point>> shapes;
};

// Local noon less twelve hours, as an instant.
inline epoch_seconds origin_of(epoch_day day, local_clock& clock) {
  return clock.to_instant(midnight_of(day) + seconds_per_day / 2) - seconds_per_day / 2;
}

}  // namespace tripcast::geo
