#include "learn/neighbours.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>

#include "core/parallel.h"
#include "learn/kernels.h"

namespace tripcast::learn {
namespace {

constexpr std::uint32_t leaf_bit = 1U << 31;
constexpr float infinity = std::numeric_limits<float>::infinity();

}  // namespace

class neighbour_index::builder {
 public:
  builder(input_matrix const& points, neighbour_index& index) : points_(points), index_(index) {}

  // Returns the child code of the subtree.
  std::uint32_t build(std::span<std::uint32_t> rows, run_context const& context) {
    if (rows.size() <= block_points) return add_block(rows);
    if (rows.size() > 100'000)
      context.progress("Indexing", static_cast<double>(placed_) / static_cast<double>(points_.rows));
    auto const [input, middle] = widest_input(rows);
    auto const value = [&, j = input](std::uint32_t row) { return points_.row(row)[j]; };
    // Cutting at the middle of the range parts the few outliers from the crowd, where a median would not.
    auto low_count =
        rows.size() - std::ranges::partition(rows, [&, m = middle](auto row) { return value(row) <= m; }).size();
    if (low_count == 0 || low_count == rows.size() ||
        (rows.size() <= 2 * block_points && std::max(low_count, rows.size() - low_count) > block_points)) {
      low_count = rows.size() / 2;
      std::ranges::nth_element(rows, rows.begin() + low_count, {}, value);
    }
    auto const low = rows.first(low_count), high = rows.subspan(low_count);
    node split{input, 0, 0, value(std::ranges::max(low, {}, value)), value(std::ranges::min(high, {}, value))};
    auto const place = static_cast<std::uint32_t>(index_.nodes_.size());
    index_.nodes_.emplace_back();
    split.low_child = build(low, context);
    split.high_child = build(high, context);
    index_.nodes_[place] = split;
    return place;
  }

 private:
  // The input that varies most over a sample of the rows, and the middle of its range there.
  std::pair<std::uint32_t, float> widest_input(std::span<std::uint32_t const> rows) const {
    std::size_t const width = points_.columns;
    std::vector<float> sum(width), squares(width), low(width, infinity), high(width, -infinity);
    float const* const first = points_.row(rows[0]);
    float count = 0;
    for (std::size_t i = 0; i < rows.size(); i += rows.size() / 256 + 1, ++count) {
      float const* const point = points_.row(rows[i]);
      for (std::size_t j = 0; j < width; ++j) {
        sum[j] += point[j] - first[j];
        squares[j] += (point[j] - first[j]) * (point[j] - first[j]);
        low[j] = std::min(low[j], point[j]);
        high[j] = std::max(high[j], point[j]);
      }
    }
    for (std::size_t j = 0; j < width; ++j) squares[j] -= sum[j] * sum[j] / count;
    auto const best = static_cast<std::uint32_t>(std::ranges::max_element(squares) - squares.begin());
    return {best, std::midpoint(low[best], high[best])};
  }

  std::uint32_t add_block(std::span<std::uint32_t const> rows) {
    auto const block = index_.rows_.size() / block_points;
    index_.rows_.resize((block + 1) * block_points);
    index_.blocks_.resize((block + 1) * block_points * points_.columns, infinity);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      index_.rows_[block * block_points + i] = rows[i];
      for (std::size_t j = 0; j < points_.columns; ++j) {
        index_.blocks_[(block * points_.columns + j) * block_points + i] = points_.row(rows[i])[j];
      }
    }
    placed_ += rows.size();
    return static_cast<std::uint32_t>(block) | leaf_bit;
  }

  input_matrix const& points_;
  neighbour_index& index_;
  std::size_t placed_ = 0;
};

class neighbour_index::search {
 public:
  search(neighbour_index const& index, std::span<float const> query, std::size_t count, bool stop_at_equal,
         std::vector<neighbour>& found)
      : index_(index),
        query_(query),
        count_(count),
        stop_at_equal_(stop_at_equal),
        found_(found),
        gaps_(query.size()) {}

  // `bound` is the squared distance to the subtree's box, kept up by input in `gaps_` (Arya and Mount, 1993).
  void visit(std::uint32_t child, float bound) {
    if ((child & leaf_bit) != 0) {
      scan(child & ~leaf_bit);
      return;
    }
    auto const& split = index_.nodes_[child];
    float const to_low = query_[split.input] - split.low_end, to_high = split.high_start - query_[split.input];
    bool const is_low_first = to_low < to_high;
    float const old_gap = gaps_[split.input];
    for (bool const is_low : {is_low_first, !is_low_first}) {
      float const gap = std::max(old_gap, is_low ? to_low : to_high);
      float const nearest = bound + (gap - old_gap) * (gap + old_gap);
      if (nearest * 0.9999F > worst_) continue;  // the slack covers rounding
      gaps_[split.input] = gap;
      visit(is_low ? split.low_child : split.high_child, nearest);
    }
    gaps_[split.input] = old_gap;
  }

 private:
  void scan(std::size_t block) {
    float const least =
        block_distances(&index_.blocks_[block * query_.size() * block_points], query_, distances_.data());
    if (least > worst_) return;
    for (std::size_t i = 0; i < block_points; ++i) {
      if (distances_[i] > worst_) continue;
      neighbour const candidate{distances_[i], index_.rows_[block * block_points + i]};
      found_.insert(std::ranges::upper_bound(found_, candidate), candidate);
      if (found_.size() > count_) found_.pop_back();
      if (found_.size() == count_) worst_ = found_.back().squared_distance;
    }
    if (stop_at_equal_ && least == 0) {
      std::erase_if(found_, [](neighbour one) { return one.squared_distance > 0; });
      worst_ = 0;
    }
  }

  neighbour_index const& index_;
  std::span<float const> query_;
  std::size_t count_;
  bool stop_at_equal_;
  std::vector<neighbour>& found_;
  std::vector<float> gaps_;
  std::array<float, block_points> distances_{};
  float worst_ = std::numeric_limits<float>::max();
};

neighbour_index::neighbour_index(input_matrix const& points, run_context const& context)
    : size_(points.rows), inputs_(points.columns) {
  std::vector<std::uint32_t> rows(points.rows);
  std::iota(rows.begin(), rows.end(), 0);
  blocks_.reserve(2 * points.values.size());
  builder(points, *this).build(rows, context);
}

neighbour_index::neighbour_index(model_file const& file, std::string const& name)
    : size_(file.header.at(name).at("points")),
      inputs_(file.header.at(name).at("inputs")),
      nodes_(file.get<node>(name + ".nodes")),
      blocks_(file.get<float>(name + ".blocks")),
      rows_(file.get<std::uint32_t>(name + ".rows")) {
  bool is_sound = rows_.size() == (nodes_.size() + 1) * block_points && blocks_.size() == rows_.size() * inputs_ &&
                  std::ranges::max(rows_) < size_;
  for (std::size_t i = 0; i < nodes_.size(); ++i) {
    is_sound &= nodes_[i].input < inputs_;
    for (auto const child : {nodes_[i].low_child, nodes_[i].high_child}) {
      is_sound &= (child & leaf_bit) != 0 ? (child & ~leaf_bit) <= nodes_.size() : child > i && child < nodes_.size();
    }
  }
  model_file::check(is_sound, name);
}

void neighbour_index::save(model_file& file, std::string const& name) const {
  file.header[name] = {{"points", size_}, {"inputs", inputs_}};
  file.put(name + ".nodes", nodes_);
  file.put(name + ".blocks", blocks_);
  file.put(name + ".rows", rows_);
}

void neighbour_index::find(std::span<float const> query, std::size_t count, bool stop_at_equal,
                           std::vector<neighbour>& found) const {
  found.clear();
  search(*this, query, count, stop_at_equal, found).visit(nodes_.empty() ? leaf_bit : 0, 0);
}

std::vector<float> neighbour_index::weighted_means(input_matrix const& queries, std::span<float const> values,
                                                   std::size_t count) const {
  model_file::check(queries.columns == inputs_ && values.size() == size_, "neighbours");
  std::vector<float> means(queries.rows);
  std::vector<neighbour> found;
  for (std::size_t i = 0; i < queries.rows; ++i) {
    find({queries.row(i), inputs_}, count, true, found);
    double sum = 0, total_weight = 0;
    for (auto const one : found) {
      double const weight = one.squared_distance > 0 ? 1 / std::sqrt(one.squared_distance) : 1;
      sum += weight * values[one.row];
      total_weight += weight;
    }
    means[i] = found.empty() ? 0 : static_cast<float>(sum / total_weight);
  }
  return means;
}

}  // namespace tripcast::learn
