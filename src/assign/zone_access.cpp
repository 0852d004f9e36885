#include "assign/zone_access.h"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

#include "assign/path_tree.h"
#include "core/error.h"
#include "core/parallel.h"
#include "core/text.h"

namespace tripcast::assign {
namespace {

std::vector<std::uint8_t> reachable_from(roads const& network, id_index origin) {
  std::vector<std::uint8_t> is_reached(network.nodes());
  std::vector<id_index> waiting{origin};
  for (is_reached[origin] = 1; !waiting.empty();) {
    auto const node = waiting.back();
    waiting.pop_back();
    for (auto link = network.first_out[node]; link < network.first_out[node + 1]; ++link) {
      auto const to = network.head[link];
      if (std::exchange(is_reached[to], 1) == 0 && network.is_through[to] != 0) waiting.push_back(to);
    }
  }
  return is_reached;
}

}  // namespace

std::vector<id_index> nodes_of_zones(geo::road_network const& network, id_pool const& zones) {
  std::vector<id_index> nodes(zones.size(), no_id);
  // Centroids, if the network marks any; else every node that has a zone.
  bool const has_centroids = std::ranges::any_of(network.nodes, [](auto const& one) { return !one.is_through; });
  bool is_clear = true, has_any = false;
  for (auto const& [node, own] : network.nodes | std::views::enumerate) {
    auto const zone = own.zone.empty() || (has_centroids && own.is_through) ? no_id : zones.find(own.zone);
    if (zone != no_id) has_any = true, is_clear &= std::exchange(nodes[zone], node) == no_id;
  }
  return has_any && is_clear ? nodes : zones.positions_in(network.node_ids);
}

std::vector<id_index> connect_zones(geo::road_network& network, geo::zones const& zones, std::size_t count,
                                    run_context const& context) {
  constexpr double metres_a_minute = 500, furthest_metres = 50'000;
  std::vector<std::uint8_t> ways(network.nodes.size());
  for (auto const& link : network.links) ways[link.from] |= 1, ways[link.to] |= 2;
  std::vector<std::vector<std::pair<double, id_index>>> nearest(zones.size());
  parallel_for(context, zones.size(), [&](std::size_t zone) {
    geo::local_plane const plane(zones.centres[zone]);
    std::vector<std::pair<double, id_index>> all;
    for (auto const& [node, own] : network.nodes | std::views::enumerate) {
      double const metres = std::hypot(plane.east({own.y, own.x}), plane.north({own.y, own.x}));
      if (network.has_degrees && own.is_through && ways[node] == 3 && metres < furthest_metres)
        all.emplace_back(metres, node);
    }
    if (all.empty()) {
      throw input_error("zone " + in_quotes(zones.ids[zone]), "no node of the network lies within 50 km",
                        "Give the nodes in degrees, with --nodes, or state their crs in config.csv.");
    }
    nearest[zone].resize(std::min(count, all.size()));
    std::ranges::partial_sort_copy(all, nearest[zone]);
  });
  std::vector<id_index> nodes;
  for (auto const& [centre, own] : std::views::zip(zones.centres, nearest)) {
    auto const node = nodes.emplace_back(network.nodes.size());
    network.nodes.push_back({.x = centre.lon, .y = centre.lat, .is_through = false});
    for (auto const& [metres, other] : own) {
      network.links.push_back({.from = node, .to = other, .free_time = metres / metres_a_minute, .b = 0});
      network.links.push_back({.from = other, .to = node, .free_time = metres / metres_a_minute, .b = 0});
    }
  }
  return nodes;
}

sorted_demand sort_demand(roads const& network, trip_matrix const& matrix, std::span<id_index const> nodes,
                          double cars_a_trip, run_context const& context) {
  std::vector<sorted_demand> parts(matrix.zones.size());
  parallel_for(context, parts.size(), [&](std::size_t zone) {
    auto& part = parts[zone];
    auto const cells = std::ranges::equal_range(matrix.cells, zone, {}, &trip_matrix::cell::origin);
    if (cells.empty()) return;
    auto const is_reached =
        nodes[zone] != no_id ? reachable_from(network, nodes[zone]) : std::vector<std::uint8_t>(network.nodes());
    auto& trips = part.routable.emplace_back(nodes[zone]).trips;
    trips.reserve(cells.size());
    for (auto const& cell : cells) {
      part.total += cell.trips;
      if (cell.destination == zone) {
        part.within_zones += cell.trips;
      } else if (nodes[cell.destination] == no_id || is_reached[nodes[cell.destination]] == 0) {
        part.stranded.push_back(cell);
      } else {
        trips.emplace_back(nodes[cell.destination], cell.trips * cars_a_trip);
      }
    }
  });
  sorted_demand all;
  for (auto& part : parts) {
    if (!part.routable.empty() && !part.routable[0].trips.empty()) all.routable.push_back(std::move(part.routable[0]));
    all.stranded.append_range(part.stranded);
    all.total += part.total, all.within_zones += part.within_zones;
  }
  return all;
}

std::vector<skim> skims_from(roads const& network, id_index origin, std::span<id_index const> targets) {
  path_tree tree;
  std::vector<id_index> order;
  tree.grow(network, network.costs(), origin, order);
  auto const minutes = network.minutes();
  std::vector<skim> by_node(network.nodes(), {no_number, no_number, no_number});
  by_node[origin] = {};
  for (auto const node : order | std::views::drop(1)) {
    auto const link = tree.via[node];
    auto const& before = by_node[network.tail[link]];
    by_node[node] = {tree.cost[node], before.minutes + minutes[link], before.length + network.described[link].length};
  }
  return {std::from_range, targets | std::views::transform([&](id_index node) {
                             return node != no_id ? by_node[node] : skim{no_number, no_number, no_number};
                           })};
}

}  // namespace tripcast::assign
