#include <algorithm>
#include <format>
#include <numeric>

#include "commands/metro/commands.h"
#include "commands/metro/station_study.h"
#include "core/json_table.h"
#include "core/statistics.h"
#include "core/text.h"
#include "io/table_writer.h"

namespace tripcast::commands {
namespace {

double total(metro::day_profile const& profile) { return std::reduce(profile.begin(), profile.end()); }
json text_or_null(std::string const& text) { return text.empty() ? json() : json(text); }

// Entries, their weekend drop, and the travel times from some stations.
json use_of(std::span<id_index const> stations, station_study const& study) {
  double working = 0, rest = 0;
  for (auto const station : stations) {
    working += total(study.usage.mean(study.usage.entries, station, true));
    rest += total(study.usage.mean(study.usage.entries, station, false));
  }
  auto const on_working = metro::durations_from(stations, study.usage.working_trips, study.routed),
             on_rest = metro::durations_from(stations, study.usage.rest_trips, study.routed);
  return {{"entries", working},
          {"weekend_drop", 100 * (1 - rest / working)},
          {"mean_minutes", on_working.mean},
          {"median_minutes", on_working.median},
          {"weekend_mean_minutes", on_rest.mean},
          {"weekend_median_minutes", on_rest.median}};
}

void list_stations(station_study& study, call const& job) {
  auto const& usage = study.usage;
  auto const& routed = study.routed;
  auto const clusters = metro::shape_clusters(usage, job.args.whole_number("clusters"), job.context.seed);
  auto const stability = metro::measure_stability(usage, job.context);
  auto const split_day = date_of(job.args, "split");
  std::size_t const split =
      split_day ? std::ranges::lower_bound(usage.days, *split_day) - usage.days.begin() : usage.days.size() / 2;
  double const all_paths = std::reduce(routed.betweenness.begin(), routed.betweenness.end());
  for (id_index i = 0; i < usage.stations; ++i) {
    auto const shape_over = [&](std::size_t first, std::size_t end) {
      return metro::shape_of(usage.mean(usage.entries, i, true, first, end),
                             usage.mean(usage.exits, i, true, first, end), job.args.number("class-ratio"));
    };
    auto const shape = shape_over(0, usage.days.size()), before = shape_over(0, split),
               after = shape_over(split, usage.days.size());
    json row{{"station", study.network.stations[i]},
             {"name", study.network.names[i]},
             {"morning_peak", shape.morning_peak},
             {"evening_peak", shape.evening_peak},
             {"ratio", shape.ratio},
             {"class", text_or_null(shape.station_class)},
             {"type", text_or_null(shape.type)},
             {"cluster", clusters[i] < 0 ? no_number : clusters[i] + 1},
             {"betweenness", routed.betweenness[i]},
             {"betweenness_share", all_paths > 0 ? routed.betweenness[i] / all_paths : 0},
             {"through_per_day", routed.through[i]},
             {"through_per_betweenness", routed.through[i] / routed.betweenness[i]},
             {"peak_width_minutes", shape.peak_width},
             {"amss", stability.by_station[i]}};
    row.update(use_of({&i, 1}, study));
    study.stations.push_back(std::move(row));
    if (before.station_class != after.station_class && !before.station_class.empty() && !after.station_class.empty()) {
      study.class_changes.push_back({{"station", study.network.names[i]},
                                     {"before", before.station_class},
                                     {"after", after.station_class},
                                     {"ratio_before", before.ratio},
                                     {"ratio_after", after.ratio}});
    }
  }
  for (auto const& one : stability.unusual) {
    study.unusual_days.push_back({{"station", study.network.names[one.station]},
                                  {"date", date_text(usage.days[one.day])},
                                  {"amss", one.amss},
                                  {"share_of_usual", one.share_of_usual}});
  }
}

void list_lines(station_study& study) {
  auto const by_line = metro::stations_by_line(study.network);
  for (id_index line = 0; line < by_line.size(); ++line) {
    if (by_line[line].empty()) continue;
    study.lines.push_back({{"line", study.network.lines[line]}, {"stations", by_line[line].size()}});
    study.lines.back().update(use_of(by_line[line], study));
  }
  for (auto const& one : metro::terminus_branches(study.network, study.usage)) {
    study.termini.push_back({{"terminus", study.network.names[one.terminus]},
                             {"up_to", study.network.names[one.last]},
                             {"stations", one.stations},
                             {"correlation", one.correlation}});
  }
  study.neighbour_correlations = metro::correlation_by_distance(study.network, study.usage, 8);
}

json link_load_rows(station_study const& study) {
  auto const& network = study.network;
  json rows = json::array();
  for (std::size_t i = 0; i < study.routed.link_loads.size(); ++i) {
    std::size_t const way = i / study.usage.slots;
    auto const& link = network.links[way / 2];
    double const load = study.routed.link_loads[i],
                 capacity = link.capacity * study.usage.slot_seconds / seconds_per_hour;
    if (load <= 0) continue;
    rows.push_back(
        {{"from", network.stations[way % 2 == 0 ? link.from : link.to]},
         {"to", network.stations[way % 2 == 0 ? link.to : link.from]},
         {"line", network.lines[link.line]},
         {"slot",
          time_text(static_cast<epoch_seconds>(i % study.usage.slots) * study.usage.slot_seconds).substr(11, 5)},
         {"load", load},
         {"reserve", capacity - load}});
  }
  return rows;
}

json summarise(station_study const& study) {
  correlation with_through, with_gates;
  std::map<std::string, int> classes;
  for (auto const& row : study.stations) {
    with_through.add(row["betweenness"], row["through_per_day"]);
    with_gates.add(row["betweenness"], row["entries"]);
    if (!row["class"].is_null()) ++classes[row["class"]];
  }
  auto const unclassed = std::ssize(study.stations) - classes["residential"] - classes["work"] - classes["mixed"];
  auto const& routed = study.routed;
  auto const central = std::ranges::max_element(routed.betweenness) - routed.betweenness.begin();
  auto loads = link_load_rows(study);
  std::stable_sort(loads.begin(), loads.end(), [](json const& a, json const& b) { return a["load"] > b["load"]; });
  return {{"finding",
           std::format("Of {}, {} are residential, {} work and {} mixed{}. {} is the most central, with {} trips a day "
                       "passing through.",
                       counted(study.stations.size(), "station"), classes["residential"], classes["work"],
                       classes["mixed"], unclassed > 0 ? std::format(", and {} without trips to tell", unclassed) : "",
                       study.network.names[central], readable(std::round(routed.through[central])))},
          {"days", study.usage.days.size()},
          {"units", "a link's load and reserve are passengers in a slot; correlations are for 1, 2, 3... stops apart"},
          {"passengers_per_betweenness", std::reduce(routed.through.begin(), routed.through.end()) /
                                             std::reduce(routed.betweenness.begin(), routed.betweenness.end())},
          {"correlation_with_through", with_through.value()},
          {"correlation_with_entries", with_gates.value()},
          {"correlation_by_stops_apart", study.neighbour_correlations},
          {"trips_with_no_path", routed.stranded},
          {"lines", study.lines},
          {"busiest_links", json(loads.begin(), loads.begin() + std::min<std::ptrdiff_t>(5, std::ssize(loads)))},
          {"termini", study.termini},
          {"class_changes", study.class_changes},
          {"unusual_days", study.unusual_days},
          {"next", "`tripcast metro what-if` shows what a new line or a closure would change."}};
}

result run_stations(call const& job) {
  auto const study = std::make_shared<station_study>(read_network(job.args.text("links"), job));
  study->stations = study->lines = study->unusual_days = study->class_changes = study->termini = json::array();
  auto const days = calendar_of(job);
  auto const flows = read_flows(job, study->network.stations, false);
  auto const clock = metro::find_service_clock(flows, job.args.text("od"), -1);
  study->routed = metro::route(study->network, job.args.number("transfer-minutes"),
                               metro::mean_demand(flows, clock, days, true), job.context);
  study->usage = metro::measure_usage(flows, clock, days, study->routed);
  if (std::ranges::count(study->usage.is_working, true) == 0)
    job.context.warn("there is no working day, so no class, type or link load");
  if (study->routed.stranded > 0)
    job.context.warn(readable(study->routed.stranded) + " trips a day have no path, so the network may lack a link");
  list_stations(*study, job);
  list_lines(*study);
  auto columns = columns_like(study->stations[0]);
  for (auto& one : columns) one.type = one.name == "class" || one.name == "type" ? column_type::text : one.type;
  auto const text = [](char const* name) { return column{name, column_type::text}; };
  return {table_of(study->stations, columns),
          [study] { return summarise(*study); },
          [study](report::page& page) { draw_station_study(*study, page); },
          {{"link-loads",
            [=] {
              return table_of(link_load_rows(*study),
                              {text("from"), text("to"), text("line"), text("slot"), {"load"}, {"reserve"}});
            }},
           {"unusual", [=] {
              return table_of(study->unusual_days, {text("station"), text("date"), {"amss"}, {"share_of_usual"}});
            }}}};
}

}  // namespace

command metro_stations() {
  return {"metro",
          "stations",
          "Explain how each station is used",
          "Writes each station's peaks, class, type, cluster, centrality, through-flow, stability, weekend drop and "
          "travel times. Peaks are of the mean working day's entries.",
          std::vector{flows_input()} + network_options() + calendar_options() +
              std::vector{
                  entries_option(),
                  number_option("class-ratio", "the ratio of the peaks beyond which a station is residential or work",
                                "1.5", 1, 100),
                  whole_option("clusters", "how many clusters of shapes", "4", 1, 50),
                  text_option("split", "DATE",
                              "the first day of the later period, for changes of class (default: the middle)"),
                  out_option("the stations", io::table_extensions()),
                  table_option("link-loads", "each link's load and reserve by slot, on the mean working day"),
                  table_option("unusual", "the unusual station-days")} +
              report_options(),
          io::table_extensions(),
          run_stations};
}

}  // namespace tripcast::commands
