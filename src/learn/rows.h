#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace tripcast::learn {

// Inputs, a row for each example. No value may be NaN.
struct input_matrix {
  std::size_t rows = 0, columns = 0;
  std::vector<float> values;

  input_matrix() = default;
  input_matrix(std::size_t row_count, std::size_t column_count)
      : rows(row_count), columns(column_count), values(row_count * column_count) {}

  float* row(std::size_t i) { return values.data() + i * columns; }
  float const* row(std::size_t i) const { return values.data() + i * columns; }
};

struct examples {
  input_matrix x;
  std::vector<float> y, weight;
  std::vector<float> offset;  // added to the model's raw output; may be empty

  std::size_t size() const { return y.size(); }
};

// The examples whose `fold` is `wanted`, or those whose is not.
examples in_fold(examples const& all, std::span<int const> fold, int wanted);
examples outside_fold(examples const& all, std::span<int const> fold, int unwanted);

// Moves each column to mean 0 and deviation 1. A constant column becomes 0.
struct standardiser {
  std::vector<float> mean, scale;

  static standardiser of(input_matrix const& x);
  void apply(input_matrix& x) const;
};

}  // namespace tripcast::learn
