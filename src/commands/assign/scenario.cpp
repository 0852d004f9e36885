#include <algorithm>
#include <format>
#include <map>

#include "commands/assign/inputs.h"
#include "core/files.h"
#include "core/text.h"
#include "io/network_file.h"
#include "io/number_text.h"
#include "io/zones_file.h"

namespace tripcast::commands {
namespace {

trip_matrix read_demand(std::string const& path, call const& job) {
  auto [matrix, log] = io::read_matrix(path, job.files);
  if (matrix.is_hourly != job.args.has("hour")) {
    throw call_error(path + (matrix.is_hourly ? " has 24 hours" : " has no hours"),
                     matrix.is_hourly ? "Choose with --hour, and --period for several." : "Leave out --hour.");
  }
  if (matrix.is_hourly) {
    double const hours = job.args.number("period");
    if (hours != std::floor(hours)) throw call_error("an hourly matrix needs a whole --period", "Give 1 to 24.");
    std::erase_if(matrix.cells, [first = job.args.whole_number("hour"), hours](auto const& cell) {
      return (cell.hour - first + hours_per_day) % hours_per_day >= hours;
    });
    matrix.make_static();
  }
  job.context.record(std::move(log));
  return std::move(matrix);
}

// An option's value for one class: it is given for each demand, or once for all.
std::string value_for(arguments const& args, std::string const& name, std::size_t index, std::size_t count) {
  auto const& values = args.all(name);
  if (values.size() > 1 && values.size() != count)
    throw call_error(std::format("--{} is given {} times, for {}", name, values.size(), counted(count, "demand")),
                     "Give it once for each, in order.");
  return values.empty() ? "" : values[values.size() > 1 ? index : 0];
}

void warn_of_stranded(scenario::demand_class const& own, std::string const& file, run_context& context) {
  auto const& stranded = own.demand.stranded;
  if (stranded.empty()) return;
  double const trips =
      std::ranges::fold_left(stranded | std::views::transform(&trip_matrix::cell::trips), 0.0, std::plus{});
  auto const cause =
      std::format("{} of {} trips have no path, as from {} to {}", readable(trips), readable(own.demand.total),
                  in_quotes(own.zones[stranded[0].origin]), in_quotes(own.zones[stranded[0].destination]));
  if (own.demand.routable.empty())
    throw input_error(file, cause, "Zones must be the network's nodes, or else give --zones to connect them.");
  context.warn(file + ": " + cause + "; --unrouted lists them");
}

std::vector<assign::origin_demand> all_demand(std::span<scenario::demand_class const> classes) {
  std::map<id_index, assign::origin_demand> by_origin;
  for (auto const& own : classes) {
    for (auto const& one : own.demand.routable)
      by_origin.try_emplace(one.origin, one.origin).first->second.trips.append_range(one.trips);
  }
  return {std::from_range, by_origin | std::views::values | std::views::as_rvalue};
}

}  // namespace

double scenario::hours() const {
  return std::ranges::fold_left(
      std::views::zip_transform([](auto const& load, double minutes) { return load.flow * minutes / 60; }, roads->loads,
                                roads->minutes()),
      0.0, std::plus{});
}

std::shared_ptr<scenario const> solve_scenario(std::string const& network, std::vector<std::string> const& demands,
                                               call const& job) {
  auto const& args = job.args;
  auto const made = std::make_shared<scenario>(io::read_network(network, args.text("nodes"), job.files));
  made->listed_links = made->network.links.size();
  auto const zones = args.has("zones") ? io::read_zones(args.text("zones"), job.files) : geo::zones{};
  auto const zone_nodes =
      assign::connect_zones(made->network, zones, static_cast<std::size_t>(args.number("connectors")), job.context);
  auto& roads = made->roads.emplace(
      made->network,
      assign::cost_weights{args.number("toll-weight"), args.number("distance-weight"), args.number("period")});
  for (std::size_t i = 0; i < demands.size(); ++i) {
    auto const matrix = read_demand(demands[i], job);
    if (auto const stated = made->network.stated_zones; stated > 0 && !args.has("zones") &&
                                                        extension_of(demands[i]).starts_with(".tntp") &&
                                                        matrix.zones.size() != stated)
      job.context.warn(std::format("{} has {} and the network states {}, so they may not belong together", demands[i],
                                   counted(matrix.zones.size(), "zone"), stated));
    auto nodes = args.has("zones") ? io::zone_positions(matrix.zones, zones.ids, demands[i])
                                   : assign::nodes_of_zones(made->network, matrix.zones);
    for (auto& node : nodes) node = args.has("zones") && node != no_id ? zone_nodes[node] : node;
    auto const factor = [&](char const* name) {
      return *io::parse_number(value_for(args, name, i, demands.size()), '.');
    };
    auto demand = assign::sort_demand(roads, matrix, nodes, factor("pcu") / factor("occupancy"), job.context);
    made->classes.emplace_back(args.has("mode") ? value_for(args, "mode", i, demands.size()) : bare_name(demands[i]),
                               matrix.zones, nodes, std::move(demand));
    warn_of_stranded(made->classes.back(), demands[i], job.context);
  }
  auto const demand = all_demand(made->classes);
  if (demand.empty()) throw input_error(demands[0], "it has no trips between zones", "Check the file, and --hour.");
  auto const classes = args.has("choice") ? classes_by_model(*made, job) : std::vector<assign::travel_class>();
  double const gap = args.has("gap") ? args.number("gap") : classes.empty() ? 1e-6 : 1e-4;
  made->loading.record = assign::equilibrate(roads, demand, classes.empty() ? gap : 1e-4, job.context);
  if (!classes.empty()) made->loading = assign::load_by_choice(roads, classes, gap, job.context);
  if (auto const& record = made->loading.record; !record.has_converged)
    job.context.warn(std::format("the gap is still {:.1e} after {} rounds", record.gaps.back(), record.gaps.size()));
  return made;
}

}  // namespace tripcast::commands
