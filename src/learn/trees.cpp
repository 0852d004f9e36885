#include "learn/trees.h"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <utility>

#include "core/parallel.h"

namespace tripcast::learn {
namespace {

constexpr std::size_t most_nodes_tested_whole = 256;

// Walks several rows at once, so that their waits for memory overlap.
void walk_to_leaves(std::span<tree_node const> nodes, std::uint8_t const* bins, std::uint32_t* leaves) {
  constexpr std::size_t together = 8;
  for (std::size_t first = 0; first < block_rows; first += together) {
    std::array<std::uint32_t, together> at{};
    for (std::uint32_t sum = 0, before = 1; sum != before;) {
      before = std::exchange(sum, 0);
#pragma GCC unroll 8
      for (std::size_t i = 0; i < together; ++i) {
        auto const& node = nodes[at[i]];
        sum += at[i] = node.child + (bins[node.input * block_rows + first + i] > node.bin ? 1 : 0);
      }
    }
    std::ranges::copy(at, leaves + first);
  }
}

template <typename Leaf>
void add_values(tree const& one, Leaf const* leaves, std::size_t outputs, float* __restrict sums) {
  float const* const values = one.values.data();
  if (outputs == 1) {
#pragma GCC unroll 8
    for (std::size_t i = 0; i < block_rows; ++i) sums[i] += values[leaves[i]];
    return;
  }
  for (std::size_t i = 0; i < block_rows; ++i) {
    for (std::size_t k = 0; k < outputs; ++k) sums[i * outputs + k] += values[leaves[i] * outputs + k];
  }
}

template <typename T>
void save_lists(model_file& file, std::string const& name, auto const& owners, auto list_of) {
  std::vector<T> joined;
  std::vector<std::uint64_t> sizes;
  for (auto const& owner : owners) {
    auto const& list = std::invoke(list_of, owner);
    joined.insert(joined.end(), list.begin(), list.end());
    sizes.push_back(list.size());
  }
  file.put(name, joined);
  file.put(name + ".sizes", sizes);
}

template <typename T>
std::vector<std::vector<T>> load_lists(model_file const& file, std::string const& name) {
  auto const joined = file.get<T>(name);
  std::vector<std::vector<T>> lists;
  std::span<T const> rest = joined;
  for (auto const size : file.get<std::uint64_t>(name + ".sizes")) {
    model_file::check(size <= rest.size(), name);
    lists.emplace_back(rest.begin(), rest.begin() + size);
    rest = rest.subspan(size);
  }
  return lists;
}

}  // namespace

void bin_values(input_matrix const& x, std::size_t first, std::size_t count, std::size_t input,
                std::span<float const> cuts, std::uint8_t* bins) {
  std::array<float, 256> padded{};
  std::size_t const size = std::bit_ceil(cuts.size() + 1);
  std::fill(std::ranges::copy(cuts, padded.begin()).out, padded.begin() + size, std::numeric_limits<float>::infinity());
  float last_value = std::numeric_limits<float>::quiet_NaN();
  std::size_t bin = 0;
  for (std::size_t i = 0; i < count; ++i) {
    if (float const value = x.row(first + i)[input]; value != last_value) {
      bin = 0;
      for (std::size_t step = size / 2; step > 0; step /= 2) bin += padded[bin + step - 1] < value ? step : 0;
      last_value = value;
    }
    bins[i] = static_cast<std::uint8_t>(bin);
  }
}

std::vector<float> tree_ensemble::predict(input_matrix const& x) const {
  model_file::check(x.columns == cuts.size(), "trees");
  std::size_t const blocks = block_count(x.rows, block_rows), block_bytes = x.columns * block_rows;
  std::vector<std::uint8_t> bins(blocks * block_bytes), node_leaves(most_nodes_tested_whole * block_rows);
  for (std::size_t first = 0; first < x.rows; first += block_rows) {
    for (std::size_t j = 0; j < x.columns; ++j) {
      bin_values(x, first, std::min(block_rows, x.rows - first), j, cuts[j], &bins[first * x.columns + j * block_rows]);
    }
  }
  std::vector<float> sums(blocks * block_rows * outputs);
  std::array<std::uint32_t, block_rows> leaves{};
  for (auto const& one : trees) {
    for (std::size_t block = 0; block < blocks; ++block) {
      float* const block_sums = &sums[block * block_rows * outputs];
      if (one.nodes.size() <= most_nodes_tested_whole) {
        find_leaves(one.nodes, &bins[block * block_bytes], node_leaves.data());
        add_values(one, node_leaves.data(), outputs, block_sums);
      } else {
        walk_to_leaves(one.nodes, &bins[block * block_bytes], leaves.data());
        add_values(one, leaves.data(), outputs, block_sums);
      }
    }
  }
  sums.resize(x.rows * outputs);
  return sums;
}

void tree_ensemble::scale(float factor) {
  for (auto& one : trees) {
    for (auto& value : one.values) value *= factor;
  }
}

void tree_ensemble::save(model_file& file, std::string const& name) const {
  file.header[name] = {{"trees", trees.size()}, {"outputs", outputs}};
  save_lists<float>(file, name + ".cuts", cuts, std::identity{});
  save_lists<tree_node>(file, name + ".nodes", trees, &tree::nodes);
  save_lists<float>(file, name + ".values", trees, &tree::values);
}

tree_ensemble tree_ensemble::load(model_file const& file, std::string const& name) {
  tree_ensemble loaded{load_lists<float>(file, name + ".cuts"), {}, file.header.at(name).at("outputs")};
  auto nodes = load_lists<tree_node>(file, name + ".nodes");
  auto values = load_lists<float>(file, name + ".values");
  bool is_sound = nodes.size() == values.size();
  for (auto const& cuts : loaded.cuts) is_sound &= cuts.size() < 256;
  for (std::size_t t = 0; is_sound && t < nodes.size(); ++t) {
    is_sound = !nodes[t].empty() && values[t].size() == nodes[t].size() * loaded.outputs;
    for (std::size_t i = 0; i < nodes[t].size(); ++i) {
      auto const node = nodes[t][i];
      is_sound &= node.input < loaded.cuts.size() &&
                  (node.child == i ? node.bin == 255 : node.child > i && node.child < nodes[t].size() - 1);
    }
    loaded.trees.push_back({std::move(nodes[t]), std::move(values[t])});
  }
  model_file::check(is_sound, name);
  return loaded;
}

tree_ensemble tree_ensemble::load(model_file const& file, std::string const& name, std::size_t inputs) {
  auto loaded = load(file, name);
  model_file::check(loaded.cuts.size() <= inputs, name);
  loaded.cuts.resize(inputs);
  return loaded;
}

}  // namespace tripcast::learn
