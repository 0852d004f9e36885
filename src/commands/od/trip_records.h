#pragma once

#include "commands/command.h"
#include "od/observed_days.h"
#include "od/trip_counter.h"

namespace tripcast::commands {

struct trip_records {
  id_pool zones;
  od::trips_by_day all_by_day;  // those outside the zones too: they show that a day was observed
  std::map<epoch_day, std::size_t> zoned_by_day;
  input_log log;
};

// Feeds the counter with every trip that has both zones. Given zones and coordinates, the coordinates decide,
// since an export's own ids may be those of docks or of other zones.
trip_records read_trip_records(geo::zones const* city, od::trip_counter& counter, call const& job);

}  // namespace tripcast::commands
