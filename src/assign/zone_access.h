#pragma once

#include "assign/roads.h"
#include "core/run_context.h"
#include "core/trip_matrix.h"
#include "geo/zones.h"

namespace tripcast::assign {

// Each zone's node, or no_id: by the nodes' `zone` where that names one node for every zone, and else by their own ids.
std::vector<id_index> nodes_of_zones(geo::road_network const& network, id_pool const& zones);

// Adds a node at each zone's centre, joined both ways to its `count` nearest nodes. Returns each zone's node.
std::vector<id_index> connect_zones(geo::road_network& network, geo::zones const& zones, std::size_t count,
                                    run_context const& context);

struct sorted_demand {
  std::vector<origin_demand> routable;
  std::vector<trip_matrix::cell> stranded;  // with no node or no path
  double total = 0, within_zones = 0;       // trips, like the stranded
};
// The routable trips are multiplied by `cars_a_trip`.
sorted_demand sort_demand(roads const& network, trip_matrix const& matrix, std::span<id_index const> nodes,
                          double cars_a_trip, run_context const& context);

// Along the cheapest paths from one node to each of `targets`; NaN where there is none.
struct skim {
  double cost, minutes, length;
};
std::vector<skim> skims_from(roads const& network, id_index origin, std::span<id_index const> targets);

}  // namespace tripcast::assign
