#pragma once

#include "od/features.h"

namespace tripcast::od {

// Known cells, each weighted by the inverse of its chance of being drawn, so that weighted sums are unbiased.
struct cell_sample {
  std::vector<std::uint32_t> cells;
  values weights;
};

// What a cell's chance goes by: its size suits a Poisson loss, and the root of that a squared one.
enum class chance_by { size, root_of_size };

// Draws about `budget` known cells, or all if there are no more. Most cells are zero and teach little, so the chance
// grows with a cell's trips plus those `expected` there (the mean, if that is empty).
cell_sample sample_cells(survey const& truth, values const& expected, std::size_t budget, chance_by rule,
                         run_context const& context, std::uint64_t draw = 0);

// The same, but a large cell comes many times over, each time with less weight. This steadies a learner that sees only
// some rows at a time. A cell's share of the draws goes by this power of its size.
cell_sample draw_cells(survey const& truth, values const& expected, std::size_t draws, float power,
                       run_context const& context);

// `offset` is by cell, or empty.
learn::examples examples_at(cell_sample const& sample, features const& inputs, survey const& truth,
                            values const& offset, cell_space const& cells, run_context const& context);

// Fits the survey by Poisson regression on the inputs, on top of `log_trips`, and adds the result to `log_trips`.
learn::linear_model improve(values& log_trips, features const& inputs, survey const& truth, cell_space const& cells,
                            run_context const& context);

}  // namespace tripcast::od
