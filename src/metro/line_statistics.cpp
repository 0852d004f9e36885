#include "metro/line_statistics.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/statistics.h"
#include "graph/quickest_paths.h"

namespace tripcast::metro {
namespace {

// Over the slots in which either has anyone, so that the night does not flatter it.
double correlate(station_usage const& usage, id_index station, std::vector<double> const& counts,
                 std::span<id_index const> others) {
  correlation found;
  for (std::size_t day = 0; day < usage.days.size(); ++day) {
    for (std::size_t slot = 0; slot < usage.slots; ++slot) {
      double const own = usage.of(usage.entries, day, station)[slot];
      double sum = 0;
      for (auto const other : others) sum += usage.of(counts, day, other)[slot];
      if (own + sum > 0) found.add(own, sum);
    }
  }
  return found.value();
}

}  // namespace

std::vector<std::vector<id_index>> stations_by_line(network const& metro) {
  std::vector<std::set<id_index>> sets(metro.lines.size());
  for (auto const& link : metro.links) {
    if (!metro.is_walk(link.line)) sets[link.line].insert({link.from, link.to});
  }
  std::vector<std::vector<id_index>> lists(sets.size());
  for (std::size_t line = 0; line < sets.size(); ++line) lists[line].assign(sets[line].begin(), sets[line].end());
  return lists;
}

std::vector<double> correlation_by_distance(network const& metro, station_usage const& usage, std::size_t most_stops) {
  std::vector<running_mean> means(most_stops);
  auto const by_line = stations_by_line(metro);
  for (id_index line = 0; line < by_line.size(); ++line) {
    std::vector<graph::arc> arcs;
    for (auto const& link : metro.links) {
      if (link.line == line) arcs.insert(arcs.end(), {{link.from, link.to, 1}, {link.to, link.from, 1}});
    }
    graph::digraph const track(metro.stations.size(), arcs);
    for (auto const station : by_line[line]) {
      auto const stops = graph::cheapest_paths(track, station).cost;
      for (auto const other : by_line[line]) {
        if (other > station && std::cmp_less_equal(stops[other], most_stops))
          means[stops[other] - 1].add(correlate(usage, station, usage.entries, {&other, 1}));
      }
    }
  }
  std::vector<double> values(most_stops);
  std::ranges::transform(means, values.begin(), &running_mean::value);
  return values;
}

std::vector<terminus_branch> terminus_branches(network const& metro, station_usage const& usage) {
  auto const next = metro.neighbours();
  std::vector<int> lines(next.size());
  for (auto const& stations : stations_by_line(metro)) {
    for (auto const station : stations) ++lines[station];
  }
  std::vector<terminus_branch> branches;
  for (id_index terminus = 0; terminus < next.size(); ++terminus) {
    if (next[terminus].size() != 1) continue;
    std::vector branch{next[terminus][0]};
    for (auto before = terminus; next[branch.back()].size() == 2 && lines[branch.back()] == 1;) {
      auto const& both = next[branch.back()];
      auto const onward = both[both[0] == before ? 1 : 0];
      before = branch.back();
      branch.push_back(onward);
    }
    branches.push_back({terminus, branch.back(), branch.size(), correlate(usage, terminus, usage.exits, branch)});
  }
  return branches;
}

durations durations_from(std::span<id_index const> origins, std::span<double const> trips, routing const& routed) {
  std::size_t const stations = routed.through.size();
  double longest = 0;
  for (double const minutes : routed.minutes) longest = std::max(longest, minutes);
  std::vector<std::pair<double, double>> weighted;
  running_mean mean;
  for (auto const origin : origins) {
    for (std::size_t pair = origin * stations; pair < (origin + 1) * stations; ++pair) {
      if (routed.minutes[pair] > 0 && trips[pair] > 0)
        weighted.emplace_back(routed.minutes[pair], trips[pair]), mean.add(routed.minutes[pair], trips[pair]);
    }
  }
  std::ranges::sort(weighted);
  durations found{std::vector<double>(static_cast<std::size_t>(longest / duration_step_minutes) + 1), mean.weight,
                  mean.value(), no_number};
  double below = 0;
  for (auto const& [minutes, weight] : weighted) {
    found.shares[static_cast<std::size_t>(minutes / duration_step_minutes)] += weight / mean.weight;
    if (below < mean.weight / 2) found.median = minutes;
    below += weight;
  }
  return found;
}

}  // namespace tripcast::metro
