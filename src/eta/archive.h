#pragma once

#include "core/partitions.h"
#include "eta/matcher.h"

namespace tripcast::eta {

// Matches an archive of reports, which may be in any order and larger than memory.
class archive {
 public:
  explicit archive(run_context& context) : context_(context), parts_(context) {}

  id_pool vehicles;
  std::array<std::size_t, outcome_names.size()> outcomes{};

  void add(position_report const& report) { parts_.add(partition_of_(report.vehicle), report); }
  std::vector<track> match(geo::timetable const& feed, route_lines const& lines);

 private:
  run_context& context_;
  partitions<position_report> parts_;
  id_partitioner partition_of_{vehicles};
};

// One track for each run, by day, trip and start. Where there were several, the fullest is kept, and takes the others'
// passages from before its first and after its last.
std::vector<track> merge_runs(std::vector<track> tracks, geo::timetable const& feed, id_pool const& vehicles);

// For a job in parts: a message for each, with the tracks of its trips; and the tracks that messages hold.
std::vector<std::string> deal_by_trip(std::span<track const> tracks, id_pool const& vehicles, std::size_t parts);
std::vector<track> tracks_in(std::span<std::string const> messages, geo::timetable const& feed, id_pool& vehicles);

}  // namespace tripcast::eta
