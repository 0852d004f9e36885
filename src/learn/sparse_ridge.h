#pragma once

#include <span>
#include <vector>

#include "learn/rows.h"
#include "learn/sparse_rows.h"

namespace tripcast::learn {

// Several outputs regressed on the same sparse inputs, each weight with a normal prior around zero.
struct ridge_fit {
  input_matrix weights;  // [input][output]
  // What each row's outputs would be predicted as, from the kept inputs alone, had the row been left out.
  input_matrix left_out;
  // By input, for choosing prior variances by evidence: its squared weight in units of the noise, and how far the data
  // rather than the prior decided it (0 to 1).
  std::vector<float> size, certainty;
};

// `variances` are in units of each output's noise. Inputs from `kept` on are nuisances. Targets may be NaN, and
// outlying cells and rows count for little.
ridge_fit fit_sparse_ridge(std::span<sparse_row const> rows, input_matrix const& targets,
                           std::span<float const> row_weights, std::span<float const> variances, std::size_t kept);

// outputs += row . weights, over the inputs that `weights` has.
void add_product(sparse_row const& row, std::span<float const> weights, std::span<float> outputs);

}  // namespace tripcast::learn
