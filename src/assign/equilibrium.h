#pragma once

#include "assign/roads.h"
#include "core/run_context.h"

namespace tripcast::assign {

struct convergence {
  std::vector<double> gaps;  // by round
  bool has_converged = false;
};

// Loads an empty network to user equilibrium, until total cost over the cost of cheapest paths is within `gap` of 1.
// Trips that have no path are left out. The result does not depend on the threads.
convergence equilibrate(roads& network, std::span<origin_demand const> demand, double gap, run_context const& context);

}  // namespace tripcast::assign
