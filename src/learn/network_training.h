#pragma once

#include "core/run_context.h"
#include "learn/kernels.h"
#include "learn/network.h"

namespace tripcast::learn {

struct training_plan {
  std::size_t steps, batch = 256;
  double peak_rate = 2e-3;
  double decay = 0;  // each step takes this share of its rate off the weights
  int restarts = 1;
};

// A rate that rises and then falls to zero.
adam_step step_at(std::size_t step, training_plan const& plan);

// Trains by Adam on weighted squared error. Of several restarts,
// the one with the least error on `validation` is kept.
network fit_network(std::vector<layer> const& layers, examples const& training, examples const& validation,
                    training_plan const& plan, run_context const& context);

}  // namespace tripcast::learn
