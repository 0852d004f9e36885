#pragma once

#include <vector>

#include "learn/rows.h"

namespace tripcast::learn {

// The weights that minimise the weighted squared error of x . weights + offset, with no intercept. `shrink` adds that
// share of each input's own sum of squares as a ridge.
std::vector<float> fit_least_squares(examples const& data, double shrink);

// The same for the absolute error, which outliers cannot pull. Errors below `smooth` count as squared.
std::vector<float> fit_least_absolute(examples data, double shrink, float smooth);

inline float dot(std::span<float const> weights, float const* x) {
  float sum = 0;
  for (std::size_t j = 0; j < weights.size(); ++j) sum += weights[j] * x[j];
  return sum;
}

}  // namespace tripcast::learn
