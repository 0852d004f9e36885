#include "commands/eta/pages.h"

#include <algorithm>
#include <format>
#include <map>

#include "core/statistics.h"
#include "report/maps.h"
#include "report/series_charts.h"

namespace tripcast::commands {
namespace {

std::optional<geo::point> place_of(id_index stop, eta::run_table const& table, geo::timetable const& feed) {
  auto const known = feed.stop_ids.find(table.stops[stop]);
  return known != no_id ? std::optional(feed.stops[known].place) : std::nullopt;
}

}  // namespace

std::string stop_name(id_index stop, eta::run_table const& table, geo::timetable const& feed) {
  auto const known = feed.stop_ids.find(table.stops[stop]);
  return known != no_id ? feed.stops[known].name : table.stops[stop];
}

void add_time_distance(report::page& page, eta::run_table const& table, geo::timetable const& feed) {
  constexpr std::size_t most_shown = 12;
  using way = std::tuple<id_index, id_index, id_index, std::size_t>;  // route, first stop, last stop, stops
  std::map<way, std::map<epoch_day, std::vector<eta::run_table::run>>> runs;
  for (auto const& run : table.runs)
    runs[{run.route, table.calls[run.first].stop, table.calls[run.end - 1].stop, run.end - run.first}][run.day]
        .push_back(run);
  std::vector<std::span<eta::run_table::run const>> busiest;
  busiest.reserve(runs.size());
  for (auto const& [key, days] : runs)
    busiest.emplace_back(std::ranges::max_element(days, {}, [](auto const& day) { return day.second.size(); })->second);
  std::ranges::stable_sort(busiest, std::greater{}, [](auto day) { return day.size(); });
  bool const has_places =
      std::ranges::all_of(table.stops.names(), [&](auto const& name) { return feed.stop_ids.find(name) != no_id; });
  local_clock clock(table.timezone);
  std::vector<report::path_choice> choices;
  for (auto const day : busiest | std::views::take(most_shown)) {
    auto const stops = table.calls_of(day[0]);
    std::vector<double> along(stops.size());
    for (std::size_t i = 1; i < stops.size(); ++i) {
      along[i] = along[i - 1] + (has_places ? geo::metres_between(*place_of(stops[i - 1].stop, table, feed),
                                                                  *place_of(stops[i].stop, table, feed)) /
                                                  1000
                                            : 1);
    }
    auto& choice = choices.emplace_back(std::format("Route {} to {}, {}", table.routes[day[0].route],
                                                    stop_name(stops.back().stop, table, feed), date_text(day[0].day)));
    for (auto const& run : day) {
      auto& path = choice.paths.emplace_back();
      for (std::size_t i = 0; i < stops.size(); ++i) {
        auto const time = table.calls[run.first + i].time;
        if (time != 0)
          path.insert(path.end(),
                      {static_cast<double>(clock.to_local(time) - midnight_of(run.day)) / seconds_per_hour, along[i]});
      }
    }
  }
  page.add("A day of one route",
           "A line is a vehicle. Lines that run together are bunched, and a wide gap is a long wait.",
           report::paths({"hour of the day", has_places ? "km from the first stop" : "stops from the first"}, choices));
}

void add_link_speeds(report::page& page, eta::run_table const& table, geo::timetable const& feed) {
  constexpr std::size_t most_links = 4000;
  std::vector<running_mean> seconds(table.links.size());
  for (std::size_t call = 0; call < table.calls.size(); ++call) {
    if (table.calls[call].link != no_id) seconds[table.calls[call].link].add(table.took(call));
  }
  std::vector<id_index> order(table.links.size());
  for (id_index link = 0; link < order.size(); ++link) order[link] = link;
  std::ranges::stable_sort(order, std::greater{}, [&](id_index link) { return seconds[link].weight; });
  report::network_picture picture{.categories = {""}, .edge_unit = "km/h"};
  std::optional<geo::local_plane> plane;
  id_pool shown;
  std::vector<double> speeds;
  for (auto const link : order | std::views::take(most_links)) {
    auto const [from, to] = table.links[link];
    auto const start = place_of(from, table, feed), end = place_of(to, table, feed);
    if (!start || !end || !(seconds[link].value() > 0)) continue;
    if (!plane) plane.emplace(*start);
    auto const node = [&](id_index stop, geo::point place) {
      auto const index = shown.add_number(stop);
      picture.nodes.resize(shown.size(), {stop_name(stop, table, feed), plane->east(place), plane->north(place)});
      return index;
    };
    picture.edges.push_back(
        {node(from, *start), node(to, *end), 3.6 * geo::metres_between(*start, *end) / seconds[link].value()});
    speeds.push_back(picture.edges.back().value);
  }
  if (speeds.empty()) return;
  picture.edge_scale = 5 * std::ceil(quantile(speeds, 0.9) / 5 + 1e-9);
  page.add("Link speeds", "The straight distance between stops over the mean time, with the time at the stop.",
           report::network_map(picture));
}

}  // namespace tripcast::commands
