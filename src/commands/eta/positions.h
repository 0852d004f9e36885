#pragma once

#include "commands/command.h"
#include "eta/archive.h"

namespace tripcast::commands {

// Reads the tables, GTFS-Realtime files and folders of them that POSITIONS names. Returns one log for them all.
input_log read_positions(geo::timetable const& feed, eta::archive& reports, call const& job);

}  // namespace tripcast::commands
