#include "metro/network.h"

#include <algorithm>
#include <map>

#include "core/statistics.h"
#include "core/text.h"

namespace tripcast::metro {
namespace {

// The stop that stands for each stop's station.
std::vector<id_index> stations_of(geo::timetable const& feed) {
  constexpr double interchange_metres = 300;
  std::vector<id_index> order(feed.stops.size()), station(feed.stops.size());
  for (id_index stop = 0; stop < order.size(); ++stop) order[stop] = stop;
  std::ranges::sort(order, id_before, [&](id_index stop) -> std::string const& { return feed.stop_ids[stop]; });
  std::map<std::string, std::vector<id_index>> by_name;
  for (auto const stop : order) {
    auto const own = feed.stops[stop].parent != no_id ? feed.stops[stop].parent : stop;
    auto& namesakes = by_name[header_key(feed.stops[own].name)];
    auto const near = std::ranges::find_if(namesakes, [&](id_index other) {
      return geo::metres_between(feed.stops[own].place, feed.stops[other].place) <= interchange_metres;
    });
    station[stop] = near != namesakes.end() ? *near : namesakes.emplace_back(own);
  }
  return station;
}

}  // namespace

void network::tidy() {
  names.resize(stations.size());
  places.resize(stations.size());
  auto const old_names = names;
  auto const old_places = places;
  auto const moved = stations.sort(), moved_lines = lines.sort();
  for (std::size_t i = 0; i < moved.size(); ++i) {
    names[moved[i]] = old_names[i].empty() ? stations[moved[i]] : old_names[i];
    places[moved[i]] = old_places[i];
  }
  for (auto& one : links) {
    std::tie(one.from, one.to) = std::pair<id_index, id_index>(std::minmax(moved[one.from], moved[one.to]));
    one.line = moved_lines[one.line];
  }
  std::ranges::sort(links, {}, [](link const& one) { return std::tuple(one.line, one.from, one.to, one.minutes); });
  links.erase(
      std::ranges::unique(links, {}, [](link const& one) { return std::tuple(one.line, one.from, one.to); }).begin(),
      links.end());
}

bool network::is_walk(id_index line) const {
  auto const name = lower_case(lines[line]);
  return name == "walk" || name == "transfer" || name == "interchange";
}

std::vector<std::vector<id_index>> network::neighbours() const {
  std::vector<std::vector<id_index>> found(stations.size());
  for (auto const& one : links) {
    if (std::ranges::count(found[one.from], one.to) > 0) continue;
    found[one.from].push_back(one.to);
    found[one.to].push_back(one.from);
  }
  return found;
}

network network_of(geo::timetable const& feed) {
  auto const station = stations_of(feed);
  network made;
  auto const add = [&](id_index stop) {
    auto const index = made.stations.add(feed.stop_ids[station[stop]]);
    made.names.resize(made.stations.size(), feed.stops[station[stop]].name);
    made.places.resize(made.stations.size(), feed.stops[station[stop]].place);
    return index;
  };
  std::map<std::tuple<id_index, id_index, id_index>, std::vector<double>> minutes;
  for (auto const& trip : feed.trips) {
    for (std::size_t i = 1; i < trip.calls.size(); ++i) {
      auto const from = add(trip.calls[i - 1].stop), to = add(trip.calls[i].stop);
      int const seconds = trip.calls[i].arrival - (i == 1 ? trip.calls[0].departure : trip.calls[i - 1].arrival);
      if (from != to)
        minutes[{made.lines.add(feed.route_names[trip.route]), std::min(from, to), std::max(from, to)}].push_back(
            seconds / 60.0);
    }
  }
  for (auto& [key, times] : minutes)
    made.links.push_back({std::get<1>(key), std::get<2>(key), std::get<0>(key), std::max(0.25, median(times))});
  made.tidy();
  return made;
}

}  // namespace tripcast::metro
