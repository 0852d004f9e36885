#pragma once

#include <string>

#include "core/run_context.h"
#include "learn/trees.h"

namespace tripcast::learn {

struct boosting_settings {
  std::string objective = "l2";  // as LightGBM names it; under "poisson" the trees add up to a logarithm
  double rate = 0.06;
  int most_rounds = 600, patience = 30;
  int leaves = 63, bins = 255, least_leaf_rows = 20;
  int binning_rows = 30'000;  // the sample in which the bins are found
  double input_share = 0.8, ridge = 1;
  bool has_random_cuts = false;
  std::vector<int> slopes;  // by input, if not empty: the trees only rise (1) or fall (-1) with it, or are free (0)
  // For the objective "none": from the raw outputs of the training rows, and of the validation rows.
  std::function<void(std::vector<double> outputs, std::span<float> gradient, std::span<float> curvature)>
      own_derivatives;
  std::function<double(std::vector<double> outputs)> own_loss;
};

// Grows trees with LightGBM until `validation` stops improving, or for all rounds if it is empty.
// `own_predictions`, if given, gets LightGBM's raw output for the validation rows, to check ours against.
tree_ensemble fit_boosting(examples const& training, examples const& validation, boosting_settings const& settings,
                           run_context const& context, std::vector<double>* own_predictions = nullptr);

}  // namespace tripcast::learn
