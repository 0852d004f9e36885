#include <algorithm>
#include <format>
#include <numeric>

#include "commands/metro/station_study.h"
#include "report/maps.h"
#include "report/series_charts.h"

namespace tripcast::commands {
namespace {

void add_map(station_study const& study, report::page& page) {
  report::network_picture picture{.categories = {"residential", "work", "mixed", ""},
                                  .node_unit = "paths between other stations",
                                  .edge_unit = "trips a day"};
  auto const places = metro::map_places(study.network, study.routed);
  for (std::size_t i = 0; i < places.size(); ++i) {
    auto const& kind = study.stations[i]["class"];
    auto const category = std::ranges::find(picture.categories, kind.is_null() ? "" : kind.get<std::string>()) -
                          picture.categories.begin();
    picture.nodes.push_back(
        {study.network.names[i], places[i][0], places[i][1], study.routed.betweenness[i], static_cast<int>(category)});
  }
  for (std::size_t i = 0; i < study.network.links.size(); ++i)
    picture.edges.push_back({study.network.links[i].from, study.network.links[i].to, study.routed.link_trips[i]});
  page.add("The network",
           std::string("Stations by class, sized by betweenness.") +
               (std::ranges::contains(study.network.places, false, &std::optional<geo::point>::has_value)
                    ? " Some have no position, so the map goes by travel time."
                    : ""),
           report::network_map(picture));
}

void add_profiles(station_study const& study, report::page& page) {
  auto const& usage = study.usage;
  std::vector<double> hours(usage.slots);
  for (std::size_t slot = 0; slot < usage.slots; ++slot)
    hours[slot] = static_cast<double>(slot) * usage.slot_seconds / seconds_per_hour;
  std::vector<report::series> by_hour;
  std::vector<report::choice> profiles;
  for (std::size_t station = 0; station < usage.stations; ++station) {
    auto const entries = usage.mean(usage.entries, station, true);
    auto& row = by_hour.emplace_back(study.network.names[station], std::vector<double>(hours_per_day));
    for (std::size_t slot = 0; slot < usage.slots; ++slot)
      row.values[static_cast<std::size_t>(hours[slot])] += entries[slot];
    profiles.push_back({row.name,
                        {{"entries, working day", entries},
                         {"exits, working day", usage.mean(usage.exits, station, true)},
                         {"entries, day off", usage.mean(usage.entries, station, false)},
                         {"exits, day off", usage.mean(usage.exits, station, false)}}});
  }
  std::vector<std::string> labels(hours_per_day);
  for (int hour = 0; hour < hours_per_day; ++hour) labels[hour] = std::to_string(hour);
  std::ranges::stable_sort(by_hour, std::greater{}, [](auto const& row) {
    return std::max(0.0, (row.values[7] + row.values[8]) / (row.values[17] + row.values[18] + 1));
  });
  page.add("Entries by station and hour",
           "The mean working day. Stations with the most morning for their evening come first.",
           report::heat_table({"hour of the day", ""}, "entries an hour", labels, by_hour));
  page.add("Each station's day", "Exits are shifted by the travel time.",
           report::picker({"hour of the day", std::format("passengers in {} minutes", usage.slot_seconds / 60)}, hours,
                          false, profiles));
}

void add_durations(station_study const& study, report::page& page) {
  std::vector<report::choice> choices;
  auto const add = [&](std::string name, std::span<id_index const> origins) {
    auto& choice = choices.emplace_back(std::move(name));
    for (bool const working : {true, false}) {
      auto shares =
          metro::durations_from(origins, working ? study.usage.working_trips : study.usage.rest_trips, study.routed)
              .shares;
      for (auto& share : shares) share *= 100;
      choice.lines.push_back({working ? "working day" : "day off", shares});
    }
  };
  auto const by_line = metro::stations_by_line(study.network);
  for (id_index line = 0; line < by_line.size(); ++line) {
    if (!by_line[line].empty()) add("Line " + study.network.lines[line], by_line[line]);
  }
  for (id_index station = 0; station < study.usage.stations; ++station)
    add(study.network.names[station], {&station, 1});
  std::vector<double> minutes(choices[0].lines[0].values.size());
  for (std::size_t i = 0; i < minutes.size(); ++i)
    minutes[i] = (static_cast<double>(i) + 0.5) * metro::duration_step_minutes;
  page.add("How long trips take", "By the line or station of entry, on quickest paths.",
           report::picker({"minutes, in steps of five", "% of trips"}, minutes, false, choices));
}

}  // namespace

void draw_station_study(station_study const& study, report::page& page) {
  add_map(study, page);
  add_profiles(study, page);
  add_durations(study, page);
  auto implied = study.routed.betweenness;
  double const trips_a_path = std::ranges::fold_left(study.routed.through, 0.0, std::plus{}) /
                              std::ranges::fold_left(implied, 1e-9, std::plus{});
  for (auto& paths : implied) paths *= trips_a_path;
  page.add("Centrality against use",
           "A point is a station. Those above the line are busier than their betweenness implies.",
           report::scatter({"trips a day that betweenness implies", "trips passing through a day"}, implied,
                           study.routed.through));
  std::vector<double> stops(study.neighbour_correlations.size());
  std::iota(stops.begin(), stops.end(), 1);
  page.add("Likeness of neighbours", "The mean correlation of two stations' entries, slot by slot.",
           report::lines({"stops apart on a line", "correlation"}, stops, {{"entries", study.neighbour_correlations}}));
  for (auto const& [heading, caption, rows] :
       {std::tuple{"Lines",
                   "Over each line's stations, on the mean working day. The drop is that of days off, in per cent.",
                   &study.lines},
        {"Termini", "The correlation of a terminus's entries with the exits up to the first interchange.",
         &study.termini},
        {"Stations whose class changed", "Between the days before --split and the rest.", &study.class_changes},
        {"Unusual station-days", "Far from the station's usual shape by AMSS (1 is the same), or from its usual total.",
         &study.unusual_days},
        {"Every station", "As --out has it.", &study.stations}}) {
    if (!rows->empty())
      page.add(heading, caption,
               report::table({rows->begin(), rows->begin() + std::min<std::ptrdiff_t>(400, std::ssize(*rows))}));
  }
}

}  // namespace tripcast::commands
