#pragma once

#include <vector>

#include "core/run_context.h"
#include "learn/rows.h"

namespace tripcast::learn {

// The inner products of some rows, added up a block of their columns at a time.
class gram_matrix {
 public:
  explicit gram_matrix(std::size_t rows) : products(rows, rows) {}
  void add(input_matrix const& block, run_context const& context);

  input_matrix products;
};

struct eigen_pairs {
  std::vector<float> values;  // falling, all above zero
  input_matrix vectors;       // a column each
};
// Up to `count` of the largest of a symmetric matrix with none below zero, by subspace iteration.
eigen_pairs leading_eigen_pairs(input_matrix const& symmetric, std::size_t count);

// Each row's scores on the leading principal components, from the inner products of the centred rows.
input_matrix principal_scores(gram_matrix const& gram, std::size_t count);

}  // namespace tripcast::learn
