#include <algorithm>
#include <format>
#include <numeric>

#include "commands/metro/commands.h"
#include "commands/metro/inputs.h"
#include "core/json_table.h"
#include "core/text.h"
#include "io/table_writer.h"
#include "metro/usage.h"
#include "report/maps.h"

namespace tripcast::commands {
namespace {

struct scenario {
  metro::network before, after;  // on the same stations
  metro::routing was, becomes;
  json rows = json::array();
};

bool has_link(metro::network const& within, metro::network const& of, metro::network::link const& link) {
  return std::ranges::any_of(within.links, [&](auto const& one) {
    return std::minmax(one.from, one.to) == std::minmax(link.from, link.to) &&
           within.lines[one.line] == of.lines[link.line];
  });
}

void change_network(scenario& plan, call const& job) {
  auto& [before, after, was, becomes, rows] = plan;
  auto const added = job.args.has("new-links") ? read_network(job.args.text("new-links"), job) : metro::network();
  for (id_index i = 0; i < added.stations.size(); ++i) {
    if (before.stations.add(added.stations[i]) == before.names.size())
      before.names.push_back(added.names[i]), before.places.push_back(added.places[i]);
  }
  before.tidy();
  after = before;
  metro::network changes{before.stations, added.lines, added.links};
  for (auto& link : changes.links)
    link.from = after.stations.find(added.stations[link.from]), link.to = after.stations.find(added.stations[link.to]);
  auto const repeated =
      std::ranges::count_if(before.links, [&](auto const& link) { return has_link(changes, before, link); });
  auto const way = job.args.text("new-links-are");
  bool const is_whole = way == "whole" || (way == "auto" && 2 * repeated > std::ssize(before.links));
  if (!changes.links.empty())
    job.context.inputs.back().notes.emplace_back(is_whole ? "--new-links is taken as the whole new network"
                                                          : "--new-links is added to the network");
  std::erase_if(after.links, [&](auto const& link) {
    return (is_whole && !changes.links.empty()) || has_link(changes, before, link);
  });
  for (auto link : changes.links) {
    link.line = after.lines.add(changes.lines[link.line]);
    after.links.push_back(link);
  }
  for (auto const& name : job.args.all("close")) {
    auto const ends = split(name, ':');
    auto const from = after.stations.find(ends[0]), to = ends.size() == 2 ? after.stations.find(ends[1]) : no_id;
    auto const closed = std::erase_if(after.links, [&](auto const& link) {
      return ends.size() == 2 ? std::minmax(link.from, link.to) == std::minmax(from, to)
                              : link.from == from || link.to == from;
    });
    if (closed == 0)
      throw call_error(
          "--close " + in_quotes(name) + " names no link",
          "Give a station's id, or two neighbours as FROM:TO." + suggestion(ends[0], after.stations.names()));
  }
  after.tidy();
}

void draw(scenario const& plan, report::page& page) {
  report::network_picture picture{.categories = {"more pass through", "fewer pass through", ""},
                                  .node_unit = "trips a day gained or lost",
                                  .edge_unit = "trips a day"};
  auto const places =
      metro::map_places(plan.after, plan.becomes.stranded > plan.was.stranded ? plan.was : plan.becomes);
  for (std::size_t i = 0; i < places.size(); ++i) {
    double const change = plan.becomes.through[i] - plan.was.through[i];
    picture.nodes.push_back({plan.after.names[i], places[i][0], places[i][1], change,
                             change > 0.5    ? 0
                             : change < -0.5 ? 1
                                             : 2});
  }
  for (std::size_t i = 0; i < plan.after.links.size(); ++i) {
    auto const& link = plan.after.links[i];
    picture.edges.push_back({link.from, link.to, plan.becomes.link_trips[i], !has_link(plan.before, plan.after, link)});
  }
  page.add("What would change",
           "Today's trips, rerouted. New links are dotted, and closed ones are gone. No new demand is assumed.",
           report::network_map(picture));
  auto rows = plan.rows;
  std::stable_sort(rows.begin(), rows.end(), [](json const& a, json const& b) {
    return std::abs(a["rerouted_change"].get<double>()) > std::abs(b["rerouted_change"].get<double>());
  });
  page.add("By station",
           "The implied change is that of betweenness times today's passengers for each unit of it. The rerouted one "
           "uses the real matrix, and is the one to trust.",
           report::table(rows));
}

result run_what_if(call const& job) {
  if (!job.args.has("new-links") && !job.args.has("close"))
    throw call_error("nothing is changed", "Give --new-links or --close.");
  auto const plan = std::make_shared<scenario>(read_network(job.args.text("links"), job));
  change_network(*plan, job);
  auto& [before, after, was, becomes, rows] = *plan;
  auto const flows = read_flows(job, before.stations, false);
  auto const trips = metro::mean_demand(flows, metro::find_service_clock(flows, job.args.text("od"), -1), {}, false);
  was = metro::route(before, job.args.number("transfer-minutes"), trips, job.context);
  becomes = metro::route(after, job.args.number("transfer-minutes"), trips, job.context);
  double const per_unit = std::reduce(was.through.begin(), was.through.end()) /
                          std::max(1e-9, std::reduce(was.betweenness.begin(), was.betweenness.end()));
  std::size_t most = 0;
  for (id_index i = 0; i < before.stations.size(); ++i) {
    rows.push_back({{"station", before.stations[i]},
                    {"name", before.names[i]},
                    {"betweenness", was.betweenness[i]},
                    {"new_betweenness", becomes.betweenness[i]},
                    {"implied_change", per_unit * (becomes.betweenness[i] - was.betweenness[i])},
                    {"through_per_day", was.through[i]},
                    {"new_through_per_day", becomes.through[i]},
                    {"rerouted_change", becomes.through[i] - was.through[i]}});
    if (std::abs(becomes.through[i] - was.through[i]) > std::abs(becomes.through[most] - was.through[most])) most = i;
  }
  double hours = 0;
  for (std::size_t pair = 0; pair < trips.daily.size(); ++pair) {
    if (!std::isnan(was.minutes[pair] + becomes.minutes[pair]))
      hours += trips.daily[pair] * (was.minutes[pair] - becomes.minutes[pair]) / 60;
  }
  double const change = std::round(becomes.through[most] - was.through[most]);
  json summary{
      {"finding",
       std::format("Today's passengers would {} {} hours a day{}. {} changes most: {} {} trips a day pass through.",
                   hours >= 0 ? "save" : "lose", readable(std::round(std::abs(hours))),
                   becomes.stranded > 0
                       ? ", and " + readable(std::round(becomes.stranded)) + " trips a day would have no path"
                       : "",
                   before.names[most], readable(std::abs(change)), change < 0 ? "fewer" : "more")},
      {"hours_saved_a_day", hours},
      {"trips_with_no_path", was.stranded},
      {"new_trips_with_no_path", becomes.stranded},
      {"passengers_per_betweenness", per_unit}};
  return {table_of(rows, columns_like(rows[0])), [summary] { return summary; },
          [plan](report::page& page) { draw(*plan, page); }};
}

}  // namespace

command metro_what_if() {
  return {
      "metro",
      "what-if",
      "Show what new lines, interchanges or closures would change",
      "Writes each station's change in betweenness, the change in passengers that this implies, and the change found "
      "by rerouting the mean day's trips.",
      std::vector{flows_input()} + network_options() +
          std::vector{
              path_option("new-links", "links to add or to retime, or the whole new network"),
              choice_option("new-links-are",
                            "which of the two; auto takes them as whole if they repeat over half of --links",
                            {"auto", "added", "whole"}),
              text_option("close", "FROM:TO", "a link to close, or one station to close with all its links").repeated(),
              out_option("the changes", io::table_extensions())} +
          report_options(),
      io::table_extensions(),
      run_what_if};
}

}  // namespace tripcast::commands
