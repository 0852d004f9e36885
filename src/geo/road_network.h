#pragma once

#include <array>
#include <string>
#include <vector>

#include "core/ids.h"
#include "geo/point.h"

namespace tripcast::geo {

struct road_network {
  // It takes free_time * (1 + b * (flow / capacity) ^ power) minutes.
  struct link {
    id_index from, to;
    double free_time, capacity, b = 0.15, power = 4, length = 0, toll = 0;
  };
  struct node {
    double x = std::numeric_limits<double>::quiet_NaN(), y = x;  // longitude and latitude, if `has_degrees`
    std::string zone;
    bool is_through = true;  // else a path may only start or end there
  };

  id_pool node_ids;
  std::vector<node> nodes;
  std::vector<link> links;
  bool has_degrees = false;
  std::size_t stated_zones = 0;  // if its file says
};

}  // namespace tripcast::geo
