#pragma once

#include "commands/command.h"
#include "eta/archive.h"

namespace tripcast::commands {

struct report_sink {
  id_pool& vehicles;
  std::function<void(eta::position_report const&)> add;
};

// Reads tables, .pb snapshots and folders of them. The caller records the log.
input_log read_positions(std::vector<std::string> const& words, geo::timetable const& feed, report_sink const& reports,
                         call const& job);

}  // namespace tripcast::commands
