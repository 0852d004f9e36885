#pragma once

#include "commands/options.h"
#include "eta/runs.h"
#include "geo/timetable.h"

namespace tripcast::commands {

option arrivals_input();
option gtfs_option();
option flow_option();
option radius_option();
option quantile_option();

// The feed of --gtfs, or one that has only --timezone.
geo::timetable feed_or_timezone(call const& job);

struct arrivals_table : eta::run_table {
  bool has_instants = true;  // else the file has local clock times
};
// ARRIVALS, with any --flow.
arrivals_table read_arrivals(std::string const& timezone, call const& job);

// For a fit. The feed gives the time zone, so one of another city is refused.
arrivals_table read_arrivals(geo::timetable const& feed, call const& job);

// With its time zone.
std::string local_text(std::uint32_t instant, std::string const& timezone);
std::optional<std::uint32_t> instant_of(arguments const& args, std::string const& name, std::string const& timezone);

}  // namespace tripcast::commands
