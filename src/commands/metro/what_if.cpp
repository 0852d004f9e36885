#include <algorithm>
#include <format>
#include <numeric>

#include "commands/metro/commands.h"
#include "commands/metro/inputs.h"
#include "commands/metro/network_change.h"
#include "core/json_table.h"
#include "core/text.h"
#include "io/table_writer.h"
#include "metro/usage.h"
#include "report/maps.h"

namespace tripcast::commands {
namespace {

struct scenario : network_change {
  metro::routing was, becomes;
  json rows = json::array();
};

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
  for (auto const& link : plan.before.links) {
    if (!has_link(plan.after, plan.before, link))
      picture.edges.push_back({.from = link.from, .to = link.to, .is_closed = true});
  }
  page.add(
      "What would change",
      "Today's trips, rerouted. New links are dotted, and closed ones are dashed in red. No new demand is assumed.",
      report::network_map(picture));
  json rows = json::array();
  for (auto const& row : plan.rows) {
    rows.push_back({{"name", row["name"]}, {"rerouted_change", row["rerouted_change"]}});
    rows.back().update(row);
  }
  std::stable_sort(rows.begin(), rows.end(), [](json const& a, json const& b) {
    return std::abs(a["rerouted_change"].get<double>()) > std::abs(b["rerouted_change"].get<double>());
  });
  page.add("By station",
           "The implied change is that of betweenness times today's passengers for each unit of it. The rerouted one "
           "uses the real matrix, and is the one to trust.",
           report::table(rows));
}

result run_what_if(call const& job) {
  auto const plan = std::make_shared<scenario>(read_network_change(job));
  auto const &before = plan->before, &after = plan->after;
  auto &was = plan->was, &becomes = plan->becomes;
  auto& rows = plan->rows;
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
  auto finding = plan->closed.empty() ? ""
                                      : "Closing " + listed(plan->closed) +
                                            (job.args.has("new-links") ? ", with the new links: " : ": ");
  bool const strands = becomes.stranded > was.stranded + 0.5;
  if (strands) finding += readable(std::round(becomes.stranded - was.stranded)) + " trips a day would have no path. ";
  if (!strands || std::abs(hours) >= 0.5)
    finding += std::format("{} would {} {} hours a day. ",
                           strands           ? "The rest"
                           : finding.empty() ? "Today's passengers"
                                             : "today's passengers",
                           hours >= 0 ? "save" : "lose", readable(std::round(std::abs(hours))));
  json summary{{"finding", finding + std::format("{} changes most: {} {} trips a day pass through.", before.names[most],
                                                 readable(std::abs(change)), change < 0 ? "fewer" : "more")},
               {"hours_saved_a_day", hours},
               {"trips_with_no_path", was.stranded},
               {"new_trips_with_no_path", becomes.stranded},
               {"passengers_per_betweenness", per_unit}};
  if (!job.args.has("report")) summary["next"] = "--report maps the change.";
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
          std::vector{path_option("new-links", "links to add or to retime, or the whole new network"),
                      choice_option("new-links-are",
                                    "which of the two; auto takes them as whole if they repeat over half of --links",
                                    {"auto", "added", "whole"}),
                      text_option("close", "FROM:TO",
                                  "a link to close, or one station to close with all its links; by id or name")
                          .repeated(),
                      out_option("the changes", io::table_extensions())} +
          report_options(),
      io::table_extensions(),
      run_what_if};
}

}  // namespace tripcast::commands
