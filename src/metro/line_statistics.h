#pragma once

#include "metro/usage.h"

namespace tripcast::metro {

// The stations of each line; none for a walk.
std::vector<std::vector<id_index>> stations_by_line(network const& metro);

// The mean correlation of two stations' entries, slot by slot, for those 1, 2, ... stops apart on a line.
std::vector<double> correlation_by_distance(network const& metro, station_usage const& usage, std::size_t most_stops);

struct terminus_branch {
  id_index terminus, last;  // the first interchange, or the other end
  std::size_t stations;
  double correlation;  // of the terminus's entries with the exits up to there
};
std::vector<terminus_branch> terminus_branches(network const& metro, station_usage const& usage);

constexpr double duration_step_minutes = 5;
// The share of the trips from some origins in each step of travel time, and their mean and median.
struct durations {
  std::vector<double> shares;
  double trips, mean, median;
};
durations durations_from(std::span<id_index const> origins, std::span<double const> trips, routing const& routed);

}  // namespace tripcast::metro
