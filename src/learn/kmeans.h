#pragma once

#include <vector>

#include "core/random.h"
#include "learn/rows.h"

namespace tripcast::learn {

struct clusters {
  std::vector<int> labels;  // by row; the largest cluster is 0, and none is empty
  input_matrix centres;
  double squared_error = 0;
};

float squared_distance(float const* a, float const* b, std::size_t size);

// The best of several runs of Lloyd's method from k-means++ starts. There are fewer clusters if there are fewer
// distinct rows.
clusters find_clusters(input_matrix const& x, std::size_t count, random_stream random, int starts = 10);

}  // namespace tripcast::learn
