#pragma once

#include "core/run_context.h"
#include "learn/network.h"

namespace tripcast::learn {

struct training_plan {
  std::size_t steps, batch = 256;
  double peak_rate = 2e-3;
  int restarts = 1;
};

// Trains by Adam on weighted squared error, with a rate that rises and then falls to zero. Of several restarts,
// the one with the least error on `validation` is kept.
network fit_network(std::vector<layer> const& layers, examples const& training, examples const& validation,
                    training_plan const& plan, run_context const& context);

}  // namespace tripcast::learn
