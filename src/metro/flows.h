#pragma once

#include <map>
#include <span>
#include <vector>

#include "core/calendar.h"
#include "core/ids.h"
#include "core/input_log.h"
#include "core/run_context.h"

namespace tripcast::metro {

constexpr std::size_t most_stations = 2000;

// The slots of the service days, laid end to end and numbered from 1970. A service day may run past midnight.
struct service_clock {
  int slot_seconds = 0, first_second = 0, slots_per_day = 0;

  epoch_seconds time_of(std::int64_t slot) const {
    return midnight_of(day_of_slot(slot)) + first_second + slot % slots_per_day * slot_seconds;
  }
  epoch_day day_of_slot(std::int64_t slot) const { return static_cast<epoch_day>(slot / slots_per_day); }
  std::int64_t first_slot_of(epoch_day day) const { return std::int64_t{day} * slots_per_day; }
  // The first slot that starts at this time or later.
  std::int64_t slot_from(epoch_seconds time) const;
  double hour_of_slot(std::int64_t slot) const {
    return static_cast<double>(first_second + slot % slots_per_day * slot_seconds) / seconds_per_hour;
  }
};

// Trips by slot. A slot with no row at all is unknown; in any other, a pair with no row is zero.
struct flow_table {
  struct cell {
    std::uint16_t origin, destination;
    float trips;
  };

  id_pool stations;
  std::map<epoch_seconds, std::vector<cell>> slots;     // after `tidy`: in order, each pair once
  std::map<epoch_seconds, std::vector<float>> entries;  // gate counts by station, if they were given

  std::map<epoch_seconds, std::vector<float>> row_sums;  // after `tidy`

  // Moves the stations to their places among `all`. Cells of stations that are not there are dropped and counted.
  void tidy(id_pool all, input_log& log, run_context const& context);
  std::span<cell const> at(epoch_seconds time) const;
  // The gate counts, or else the row sums. Empty if the slot is unknown.
  std::vector<float> entries_at(epoch_seconds time) const;
};

// The slot length, and the longest run of the day's slots that have under `least_share` of the busiest one's trips as
// the night.
service_clock find_service_clock(flow_table const& flows, std::string const& file, double least_share);

}  // namespace tripcast::metro
