#pragma once

#include <span>
#include <vector>

#include "learn/sparse_rows.h"

namespace tripcast::learn {

// Multinomial logistic regression on sparse inputs.
struct softmax_model {
  std::size_t classes = 0;
  std::vector<float> weights;  // [input][class]

  // [row][class]
  std::vector<float> probabilities(std::span<sparse_row const> rows) const;
  // The cross-entropy plus half the squared weights times `ridge`, and its gradient.
  double loss(std::span<sparse_row const> rows, std::span<int const> labels, double ridge,
              std::vector<float>& gradient) const;
};

softmax_model fit_softmax(std::span<sparse_row const> rows, std::span<int const> labels, std::size_t inputs,
                          std::size_t classes, double ridge);

}  // namespace tripcast::learn
