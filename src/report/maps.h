#pragma once

#include <span>

#include "core/trip_matrix.h"
#include "geo/zones.h"
#include "report/charts.h"

namespace tripcast::report {

// Zones coloured by a choice of layers. A layer has a value by zone, or by zone and hour, which adds a slider.
// `outlined` zones get a heavy border.
json zone_map(geo::zones const& city, std::string const& unit, std::vector<series> const& layers,
              std::vector<bool> const& outlined);

// Lines between zones, as wide as their trips.
json flow_map(geo::zones const& city, std::string const& unit, std::span<trip_matrix::cell const> flows);

struct network_picture {
  struct node {
    std::string name;
    double x, y;  // east and north, on one scale
    double value = 0;
    int category = 0;
  };
  struct edge {
    id_index from, to;
    double value;
    bool is_marked = false, is_closed = false;
  };

  std::vector<node> nodes;
  std::vector<edge> edges;
  std::vector<std::string> categories;  // an empty one is grey, and is not in the legend
  std::string node_unit, edge_unit;     // nodes with no unit are dots
  double edge_scale = 0;                // if above zero, edges are coloured up to it instead of widened
};
json network_map(network_picture const& picture);

}  // namespace tripcast::report
