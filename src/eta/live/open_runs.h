#pragma once

#include <map>
#include <optional>
#include <unordered_map>

#include "eta/live/outlook.h"

namespace tripcast::eta {

// The runs that are under way, as the table and the link state that the forecasters read. A closed run's room is used
// again, so the table stays as large as the fleet.
class open_runs {
 public:
  open_runs(geo::timetable const& feed, link_history const& history);
  open_runs(open_runs const&) = delete;
  open_runs& operator=(open_runs const&) = delete;

  // Fills in `view.origin`, and returns the run's place in the table.
  std::size_t open(outlook& view, id_index vehicle);
  void close(std::size_t run);

  // By call: the seconds that a vehicle should now take from the first stop.
  std::vector<float> plan(std::size_t run) const;
  // The trip that follows in the same block on that day.
  std::optional<id_index> trip_after(id_index trip, epoch_day day) const;
  id_index link_between(id_index from, id_index to) const;

 private:
  geo::timetable const& feed_;
  link_history const& history_;
  std::unordered_map<std::uint64_t, id_index> link_of_;

 public:
  run_table table;
  live_links links;

 private:
  run_table empty_table();

  link_history::binding binding_;
  std::vector<expectation> expected_;
  std::map<std::size_t, std::vector<std::size_t>> closed_;  // by their number of calls
  std::map<id_index, std::vector<id_index>> blocks_;        // each one's trips, by departure
};

}  // namespace tripcast::eta
