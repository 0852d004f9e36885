#pragma once

#include "core/run_context.h"
#include "learn/trees.h"

namespace tripcast::learn {

struct forest_settings {
  int trees = 100, most_depth = 64;
  std::size_t least_leaf_rows = 3;
  std::size_t most_tree_rows = 150'000;  // drawn with replacement
  double input_share = 1.0 / 3;          // tried at each node
  // 0 for regression. Otherwise y is a class number, splits go by entropy, and the outputs are class probabilities.
  std::size_t classes = 0;
};

tree_ensemble fit_forest(examples const& data, forest_settings const& settings, run_context const& context);

}  // namespace tripcast::learn
