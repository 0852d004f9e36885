#pragma once

#include "metro/flows.h"
#include "metro/routing.h"

namespace tripcast::metro {

using day_profile = std::vector<double>;  // by slot, from midnight

// Entries and exits of every station on every day. Exits are shifted by the travel time.
struct station_usage {
  int slot_seconds;
  std::size_t slots, stations;
  std::vector<epoch_day> days;
  std::vector<bool> is_working;
  std::vector<double> entries, exits;             // [day][station][slot]
  std::vector<double> working_trips, rest_trips;  // [origin][destination], on the mean day of each kind

  std::span<double const> of(std::vector<double> const& counts, std::size_t day, std::size_t station) const {
    return {&counts[(day * stations + station) * slots], slots};
  }
  // Over the days from `first` to before `end` that are of one kind; NaN if there are none.
  day_profile mean(std::vector<double> const& counts, std::size_t station, bool working, std::size_t first = 0,
                   std::size_t end = -1) const;
};

// The mean of all days, and the mean working day by slot.
demand mean_demand(flow_table const& flows, service_clock const& clock, calendar const& days, bool by_slot);

station_usage measure_usage(flow_table const& flows, service_clock const& clock, calendar const& days,
                            routing const& routed);

}  // namespace tripcast::metro
