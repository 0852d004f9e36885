#pragma once

#include "eta/runs.h"
#include "geo/timetable.h"
#include "report/page.h"

namespace tripcast::commands {

// The runs of each of the busiest routes and directions, on its busiest day.
void add_time_distance(report::page& page, eta::run_table const& table, geo::timetable const& feed);
// Nothing if the feed does not place the stops.
void add_link_speeds(report::page& page, eta::run_table const& table, geo::timetable const& feed);

// A stop's name in the feed, or else its id.
std::string stop_name(id_index stop, eta::run_table const& table, geo::timetable const& feed);

}  // namespace tripcast::commands
