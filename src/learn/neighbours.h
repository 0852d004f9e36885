#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/model_file.h"
#include "core/run_context.h"
#include "learn/rows.h"

namespace tripcast::learn {

struct neighbour {
  float squared_distance;
  std::uint32_t row;

  auto operator<=>(neighbour const&) const = default;
};

// An exact nearest-neighbour search: a k-d tree whose leaves are blocks that vector instructions scan whole.
class neighbour_index {
 public:
  neighbour_index(input_matrix const& points, run_context const& context);
  neighbour_index(model_file const& file, std::string const& name);
  void save(model_file& file, std::string const& name) const;

  // The `count` nearest points, nearest first; of equally near ones, the earlier rows. With `stop_at_equal`, a query
  // that is itself a point gets only the points equal to it.
  void find(std::span<float const> query, std::size_t count, bool stop_at_equal, std::vector<neighbour>& found) const;

  // The mean of the `count` nearest points' values, weighted by inverse distance, for each row.
  std::vector<float> weighted_means(input_matrix const& queries, std::span<float const> values,
                                    std::size_t count) const;

  std::size_t size() const { return size_; }

 private:
  // Points of the low child are at most `low_end` in the input; those of the high child at least `high_start`.
  struct node {
    std::uint32_t input, low_child, high_child;  // a child with the leaf bit set is a block's number
    float low_end, high_start;
  };
  class builder;
  class search;

  std::size_t size_ = 0, inputs_ = 0;
  std::vector<node> nodes_;
  std::vector<float> blocks_;        // [block][input][point]; spare points are infinitely far
  std::vector<std::uint32_t> rows_;  // [block][point]
};

}  // namespace tripcast::learn
