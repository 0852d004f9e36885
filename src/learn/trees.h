#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/model_file.h"
#include "learn/kernels.h"
#include "learn/rows.h"

namespace tripcast::learn {

// Each input's thresholds, rising; at most 255. A value's bin is the number of thresholds below it.
using thresholds = std::vector<std::vector<float>>;

// Writes the bins of `count` rows of one input to `bins`.
void bin_values(input_matrix const& x, std::size_t first, std::size_t count, std::size_t input,
                std::span<float const> cuts, std::uint8_t* bins);

struct tree {
  std::vector<tree_node> nodes;  // the root first, children after their parent
  std::vector<float> values;     // [node][output]

  static tree_node leaf(std::size_t index) { return {static_cast<std::uint32_t>(index), 0, 255}; }
};

// A sum of trees, whether boosted or a forest. It is our own form, so a saved model outlives the library that grew it.
struct tree_ensemble {
  thresholds cuts;
  std::vector<tree> trees;
  std::size_t outputs = 1;

  // [row][output]
  std::vector<float> predict(input_matrix const& x) const;

  void scale(float factor);

  void save(model_file& file, std::string const& name) const;
  static tree_ensemble load(model_file const& file, std::string const& name);
  // For a method that has gained inputs: the saved trees may use only the first of them.
  static tree_ensemble load(model_file const& file, std::string const& name, std::size_t inputs);
};

}  // namespace tripcast::learn
