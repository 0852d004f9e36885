#pragma once

// The hot loops, compiled for each instruction set and chosen at run time.

#include <cstddef>
#include <cstdint>
#include <span>

namespace tripcast::learn {

void exp_in_place(std::span<float> values);
// For positive values.
void log_in_place(std::span<float> values);

// values[row][j] = max(values[row][j] + bias[j], floor)
void add_bias(std::span<float> values, std::span<float const> bias, float floor);
// Zeroes the gradient wherever the rectified output was zero.
void rectify_gradient(std::span<float> gradient, float const* output);
// sums[j] += values[row][j]
void add_rows(std::span<float const> values, std::span<float> sums);

struct adam_step {
  float rate, keep_mean, keep_square, epsilon;
  float keep_weight = 1;
};
void adam_update(std::span<float> weights, float const* gradient, float* mean, float* square, adam_step step);

// result = row . matrix. For one row, this is over before oneDNN has begun.
void row_product(std::span<float const> row, float const* matrix, std::span<float> result);

// One sequence's step through an LSTM. The gates come as sums and are squashed in place.
struct lstm_step {
  float* gates;
  float const* cell_before;
  float *cell, *squashed_cell, *state;
};
// Returns the new state's product with `head`, which is as long.
float lstm_cell(lstm_step step, std::span<float const> head);

// Points are stored in blocks, a coordinate at a time.
constexpr std::size_t block_points = 32;
// Writes the squared distance from `query` to each point of a block, and returns the least.
float block_distances(float const* block, std::span<float const> query, float* distances);

// A node of a tree over binned inputs. Rows whose bin is above `bin` go to child + 1. A leaf is its own child.
struct tree_node {
  std::uint32_t child;
  std::uint16_t input;
  std::uint8_t bin;
  std::uint8_t unused = 0;
};
constexpr std::size_t block_rows = 128;
// For a tree of up to 256 nodes, finds the leaf of every row of a block by testing every node on all rows at once.
// `bins` is [input][block_rows]; `leaves` is [node][block_rows], and the root's entry gets the answer.
void find_leaves(std::span<tree_node const> tree, std::uint8_t const* bins, std::uint8_t* leaves);

}  // namespace tripcast::learn
