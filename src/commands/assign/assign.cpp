#include <algorithm>
#include <format>

#include "commands/assign/findings.h"
#include "core/json_table.h"
#include "core/parallel.h"
#include "core/text.h"
#include "io/table_writer.h"

namespace tripcast::commands {
namespace {

table_stream flow_table(scenario const& own, scenario const* other) {
  auto nodes = own.network.node_ids;
  table columns{{"from", column_type::text}, {"to", column_type::text}, {"flow"}, {"cost"}, {"flow_over_capacity"}};
  if (other != nullptr) columns.append_range(table{{"new_flow"}, {"new_cost"}, {"change"}});
  auto const class_flows =
      std::span(own.loading.flows).first(own.loading.flows.size() > 1 ? own.loading.flows.size() : 0);
  for (auto const& kind : own.classes | std::views::take(class_flows.size())) columns.push_back({"flow_" + kind.name});
  assign::roads::load const absent{.cost = no_number};
  for (auto const [first, second] : match_links(own, other)) {
    auto const& network = first != no_id ? own.network : other->network;
    auto const& link = network.links[first != no_id ? first : second];
    columns[0].add_id(nodes.add(network.node_ids[link.from])), columns[1].add_id(nodes.add(network.node_ids[link.to]));
    auto const &before = first != no_id ? own.load_of(first) : absent,
               &after = second != no_id ? other->load_of(second) : absent;
    std::vector values{before.flow, before.cost, before.flow * before.inverse_capacity};
    if (other != nullptr) values.append_range(std::array{after.flow, after.cost, after.flow - before.flow});
    for (auto const& flows : class_flows) values.push_back(first != no_id ? flows[own.roads->place_of[first]] : 0);
    for (auto&& [one, value] : std::views::zip(columns | std::views::drop(2), values)) one.numbers.push_back(value);
  }
  columns[0].labels = columns[1].labels = text_column("", nodes.names()).labels;
  return table_stream(columns);
}

table_stream skim_table(std::shared_ptr<scenario const> const& own, run_context const& context) {
  static constexpr std::size_t together = 32;
  auto const& kind = own->classes[0];
  auto const add_origins = [own, &kind, &context](table& batch, std::size_t part) {
    std::vector<std::vector<assign::skim>> rows(std::min(together, kind.zones.size() - part * together));
    parallel_for(context, rows.size(), [&](std::size_t i) {
      if (auto const node = kind.nodes[part * together + i]; node != no_id)
        rows[i] = assign::skims_from(*own->roads, node, kind.nodes);
    });
    for (std::size_t i = 0; i < rows.size(); ++i) {
      for (id_index to = 0; to < rows[i].size(); ++to) {
        batch[0].add_id(static_cast<id_index>(part * together + i)), batch[1].add_id(to);
        batch[2].numbers.push_back(rows[i][to].cost), batch[3].numbers.push_back(rows[i][to].minutes),
            batch[4].numbers.push_back(rows[i][to].length);
      }
    }
  };
  return {{text_column("origin", kind.zones.names()),
           text_column("destination", kind.zones.names()),
           {"cost"},
           {"minutes"},
           {"length"}},
          block_count(kind.zones.size(), together),
          add_origins};
}

table_stream unrouted_table(scenario const& own) {
  json rows = json::array();
  for (auto const& kind : own.classes) {
    for (auto const& cell : kind.demand.stranded) {
      rows.push_back({{"mode", kind.name},
                      {"origin", kind.zones[cell.origin]},
                      {"destination", kind.zones[cell.destination]},
                      {"trips", cell.trips},
                      {"cause", kind.nodes[cell.origin] == no_id || kind.nodes[cell.destination] == no_id
                                    ? "zone not in the network"
                                    : "no path"}});
    }
  }
  return table_of(rows,
                  columns_like({{"mode", ""}, {"origin", ""}, {"destination", ""}, {"trips", 0.0}, {"cause", ""}}));
}

json totals_of(scenario const& own) {
  double total = 0, within = 0, stranded = 0;
  for (auto const& kind : own.classes) {
    total += kind.demand.total, within += kind.demand.within_zones;
    for (auto const& cell : kind.demand.stranded) stranded += cell.trips;
  }
  return {{"trips", total},
          {"trips_within_zones", within},
          {"trips_with_no_path", stranded},
          {"vehicle_hours", own.hours()},
          {"gap", own.loading.record.gaps.back()},
          {"rounds", own.loading.record.gaps.size()}};
}

result run_assign(call const& job) {
  auto const& args = job.args;
  auto const own = solve_scenario(args.text("network"), args.all("demand"), job);
  auto const other = !args.has("new-network") && !args.has("new-demand")
                         ? nullptr
                         : solve_scenario(args.text(args.has("new-network") ? "new-network" : "network"),
                                          args.all(args.has("new-demand") ? "new-demand" : "demand"), job);
  auto const counts = args.has("counts") ? compare_with_counts(*own, job) : json::array();
  json summary{{"finding", ""}};
  summary.update(totals_of(*own));
  auto const overfull =
      std::ranges::count_if(own->roads->loads, [](auto const& one) { return one.flow * one.inverse_capacity > 1; });
  auto finding =
      std::format("{} trips between zones take {} vehicle hours, and {} of {} are over capacity.",
                  readable(summary["trips"].get<double>() - summary["trips_with_no_path"].get<double>() -
                           summary["trips_within_zones"].get<double>()),
                  readable(own->hours()), readable(static_cast<double>(overfull)), counted(own->listed_links, "link"));
  if (args.has("choice")) summary["routes_a_pair"] = own->loading.routes_a_pair;
  if (other) {
    summary["new"] = totals_of(*other);
    finding += std::format(" After the change the trips take {} hours ({:+.1f}%).", readable(other->hours()),
                           100 * (other->hours() / own->hours() - 1));
  }
  if (!counts.empty()) {
    auto const good =
        static_cast<double>(std::ranges::count_if(counts, [](json const& row) { return row["geh"] < 5; }));
    summary["geh5"] = 100 * good / static_cast<double>(counts.size());
    finding += std::format(" GEH is below 5 at {} of {}.", readable(good), counted(counts.size(), "count"));
  }
  summary["finding"] = finding;
  summary["next"] = !args.has("report") ? "--report draws the flows."
                    : !other            ? "--new-network or --new-demand shows what a change would do."
                                        : "--skims writes the costs between zones.";
  return {flow_table(*own, other.get()),
          [summary] { return summary; },
          [=](report::page& page) { add_assignment_sections(page, *own, other.get(), counts); },
          {{"skims", [own, job] { return skim_table(own, job.context); }},
           {"unrouted", [own] { return unrouted_table(*own); }}}};
}

}  // namespace

command assign_command() {
  return {"assign",
          "",
          "Load trips onto a road network",
          "Finds the user equilibrium or, with --choice, shares each pair's trips among routes by a fitted model. "
          "Writes from, to, "
          "flow (in passenger cars) and cost (in minutes), in the order of the network's links.",
          std::vector{
              input("network", "a TNTP network, or a GMNS folder or link table"),
              input("demand", "a matrix in any format; one for each mode").repeated(),
              number_option("gap", "where to stop (default: 1e-6, or 1e-4 with --choice)", "", 1e-13, 0.5),
              number_option("toll-weight", "minutes that a unit of toll is worth", "0", 0, 1e9),
              number_option("distance-weight", "minutes that a unit of length is worth", "0", 0, 1e9),
              whole_option("hour", "of an hourly matrix, the first hour to load", "", 0, 23),
              number_option("period", "the hours that the demand covers; capacities are by the hour", "1", 0.01, 24),
              number_option("occupancy", "trips in a vehicle, for all demands or for each", "1", 0.01, 1000).repeated(),
              number_option("pcu", "passenger cars that a vehicle counts as, likewise", "1", 0.01, 100).repeated(),
              path_option("choice", "a model from `choice fit`"),
              text_option("mode", "NAME", "each demand's segment of that model (default: its file's name)").repeated(),
              path_option("zones", "zones to join to the network, if they are not its nodes"),
              whole_option("connectors", "how many nodes each such zone is joined to", "3", 1, 20),
              path_option("nodes", "the nodes' places, for a TNTP network: node, x, y"),
              path_option("new-network", "a network to compare with"),
              path_option("new-demand", "a demand to compare with").repeated(),
              path_option("counts", "from, to, count: to hold the flows against, by GEH"),
              out_option("the link flows", io::table_extensions()),
              table_option("skims", "the cost, minutes and length between zones"),
              table_option("unrouted", "the trips that have no path")} +
              report_options(),
          io::table_extensions(),
          run_assign};
}

}  // namespace tripcast::commands
