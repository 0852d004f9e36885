#pragma once

#include <functional>

#include "assign/equilibrium.h"

namespace tripcast::assign {

struct route_facts {
  double minutes = 0, toll = 0, length = 0;
  double congestion = 1;  // from 1 on an empty road to 5 at capacity, as a mean over its free-flow time
};

struct travel_class {
  std::vector<origin_demand> demand;
  // Of the routes of many pairs; `starts` has where each pair's begin, and then the end. Threads call it at once.
  std::function<std::vector<double>(std::span<route_facts const> routes, std::span<std::size_t const> starts)>
      utilities;
};

struct route_loading {
  convergence record;                      // its gap is the share of the flow that another round would move
  std::vector<std::vector<double>> flows;  // by class and link
  double routes_a_pair = 0;
};

// Shares each pair's trips among its distinct routes, until the flows settle. Routes are sought around the network's
// present flows, which should be in equilibrium. Overlap is corrected by the logarithm of the path size.
route_loading load_by_choice(roads& network, std::span<travel_class const> classes, double gap,
                             run_context const& context);

}  // namespace tripcast::assign
