#pragma once

#include "core/table.h"
#include "core/trip_matrix.h"
#include "geo/road_network.h"

namespace tripcast::city {

// An uneven grid of two-way streets around `centre`, on which every fourth is an arterial. Lengths are in kilometres.
geo::road_network road_grid(std::size_t side, double spacing_metres, geo::point centre, std::uint64_t seed);
// Adds a fast road across the middle of that grid.
void add_flyover(geo::road_network& grid);
// Trips between `zones` of its nodes, which fall off with distance.
trip_matrix grid_demand(geo::road_network const& grid, std::size_t zones, double trips, std::uint64_t seed);

// As GMNS has them.
table_stream node_table(geo::road_network const& network);
table_stream link_table(geo::road_network const& network);

// Roadside interviews, each with three routes: case, person, alternative, chosen, time, congestion, environment, mode.
// Drivers of cars weigh time more, riders of motorcycles congestion, and all overlook a minute or two.
table_stream route_survey(std::size_t people, std::size_t cases_each, std::uint64_t seed);

}  // namespace tripcast::city
