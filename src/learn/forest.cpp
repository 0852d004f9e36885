#include "learn/forest.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/parallel.h"
#include "core/random.h"

namespace tripcast::learn {
namespace {

// Midway between values: all of them if they are few, else at quantiles of the rows and of the distinct values,
// so that both a crowded middle and a thin tail can be cut.
std::vector<float> choose_cuts(input_matrix const& x, std::size_t input) {
  std::vector<float> sorted;
  for (std::size_t i = 0; i < x.rows; i += x.rows / 50'000 + 1) sorted.push_back(x.row(i)[input]);
  std::ranges::sort(sorted);
  std::vector<float> distinct, cuts;
  std::ranges::unique_copy(sorted, std::back_inserter(distinct));
  std::vector<float> below = distinct;
  if (distinct.size() > 256) {
    below.clear();
    for (std::size_t k = 1; k < 128; ++k)
      below.insert(below.end(), {sorted[k * sorted.size() / 128], distinct[k * distinct.size() / 128]});
  }
  for (float const value : below) {
    auto const above = std::ranges::upper_bound(distinct, value);
    if (above != distinct.end()) cuts.push_back(std::min(std::midpoint(value, *above), std::nextafter(*above, value)));
  }
  std::ranges::sort(cuts);
  cuts.erase(std::ranges::unique(cuts).begin(), cuts.end());
  return cuts;
}

struct drawn_row {
  std::uint32_t row;
  float weight, y;
};

// The sums over some rows that say how pure they are. A greater `purity` of the two sides is a better split.
struct regression_sums {
  double weight = 0, total = 0;

  explicit regression_sums(std::size_t /*classes*/) {}
  void clear() { weight = total = 0; }
  void add(drawn_row row) { weight += row.weight, total += row.weight * row.y; }
  void add(regression_sums const& other, double sign) { weight += sign * other.weight, total += sign * other.total; }
  double purity() const { return total * total / weight; }
  void write_mean(float* values, double scale) const { *values = static_cast<float>(scale * total / weight); }
};

// Weights are mostly small whole numbers, whose logarithms are worth keeping.
auto const whole_times_log = [] noexcept {
  std::array<double, 2048> products{};
  for (std::size_t n = 1; n < products.size(); ++n) products[n] = static_cast<double>(n) * std::log(n);
  return products;
}();

double times_its_log(double weight) {
  auto const whole = static_cast<int>(std::clamp(weight, 0.0, 2047.0));
  return whole == weight ? whole_times_log[whole] : weight > 1e-9 ? weight * std::log(weight) : 0;
}

// Most bins hold few of the classes, so only those are visited.
struct class_sums {
  std::vector<double> weights;
  std::uint64_t seen = 0;  // a bit for each class, modulo 64

  explicit class_sums(std::size_t classes) : weights(classes) {}
  void each_seen(auto const& visit) const {
    for (auto bits = seen; bits != 0; bits &= bits - 1) {
      for (std::size_t k = std::countr_zero(bits); k < weights.size(); k += 64) visit(k);
    }
  }
  void clear() {
    each_seen([&](std::size_t k) { weights[k] = 0; });
    seen = 0;
  }
  void add(drawn_row row) {
    auto const k = static_cast<std::uint32_t>(row.y);
    weights[k] += row.weight, seen |= std::uint64_t{1} << k % 64;
  }
  void add(class_sums const& other, double sign) {
    other.each_seen([&](std::size_t k) { weights[k] += sign * other.weights[k]; });
    seen |= other.seen;
  }
  double purity() const {
    double total = 0, sum = 0;
    each_seen([&](std::size_t k) { total += weights[k], sum += times_its_log(weights[k]); });
    return sum - times_its_log(total);
  }
  void write_mean(float* values, double scale) const {
    double const total = std::accumulate(weights.begin(), weights.end(), 0.0);
    for (double const weight : weights) *values++ = static_cast<float>(scale * weight / total);
  }
};

template <typename Sums>
class tree_grower {
 public:
  tree_grower(examples const& data, std::vector<std::uint8_t> const& bins, forest_settings const& settings,
              random_stream random)
      : data_(data), bins_(bins), settings_(settings), random_(random), inputs_(data.x.columns) {
    std::iota(inputs_.begin(), inputs_.end(), 0);
  }

  tree grow() {
    std::vector<std::uint16_t> draws(data_.size());
    for (std::size_t i = 0; i < std::min(data_.size(), settings_.most_tree_rows); ++i)
      ++draws[random_.below(data_.size())];
    std::vector<drawn_row> rows;
    for (std::uint32_t i = 0; i < draws.size(); ++i) {
      if (draws[i] > 0) rows.push_back({i, draws[i] * data_.weight[i], data_.y[i]});
    }
    tree_.nodes.push_back(tree::leaf(0));
    split(0, rows, 0);
    return std::move(tree_);
  }

 private:
  struct cut {
    double purity;
    std::uint16_t input = 0;
    std::uint8_t bin = 255;
  };

  void split(std::size_t node, std::span<drawn_row> rows, int depth) {
    std::size_t const outputs = std::max<std::size_t>(1, settings_.classes);
    whole_.clear();
    bool is_pure = true;
    for (auto const row : rows) whole_.add(row), is_pure &= row.y == rows[0].y;
    tree_.values.resize(tree_.nodes.size() * outputs);
    whole_.write_mean(&tree_.values[node * outputs], 1.0 / settings_.trees);
    if (is_pure || depth == settings_.most_depth || rows.size() < 2 * settings_.least_leaf_rows) return;

    cut best{whole_.purity()};
    auto wanted = std::max(1L, std::lround(settings_.input_share * static_cast<double>(inputs_.size())));
    for (std::size_t i = 0; i < inputs_.size() && wanted > 0; ++i) {
      std::swap(inputs_[i], inputs_[i + random_.below(inputs_.size() - i)]);
      if (try_input(inputs_[i], rows, best)) --wanted;
    }
    if (best.bin == 255) return;
    auto const* bins = &bins_[best.input * data_.size()];
    auto const high = std::ranges::partition(rows, [&](drawn_row row) { return bins[row.row] <= best.bin; });
    auto const child = tree_.nodes.size();
    tree_.nodes[node] = {static_cast<std::uint32_t>(child), best.input, best.bin};
    tree_.nodes.insert(tree_.nodes.end(), {tree::leaf(child), tree::leaf(child + 1)});
    split(child, rows.first(rows.size() - high.size()), depth + 1);
    split(child + 1, rows.last(high.size()), depth + 1);
  }

  // Returns false if the input is constant on these rows. Only bins that hold a row are visited.
  bool try_input(std::uint16_t input, std::span<drawn_row const> rows, cut& best) {
    auto const* bins = &bins_[input * data_.size()];
    std::array<std::uint64_t, 4> used{};
    for (auto const row : rows) {
      auto const bin = bins[row.row];
      histogram_[bin].add(row);
      ++counts_[bin];
      used[bin / 64] |= std::uint64_t{1} << bin % 64;
    }
    low_.clear();
    high_ = whole_;
    std::size_t low_rows = 0;
    int previous = 0, visited = 0;
    for (int word = 0; word < 4; ++word) {
      for (auto bits = used[word]; bits != 0; bits &= bits - 1, ++visited) {
        int const bin = 64 * word + std::countr_zero(bits);
        if (low_rows >= settings_.least_leaf_rows && rows.size() - low_rows >= settings_.least_leaf_rows) {
          double const purity = low_.purity() + high_.purity();
          if (purity > best.purity) best = {purity, input, static_cast<std::uint8_t>((previous + bin - 1) / 2)};
        }
        low_.add(histogram_[bin], 1);
        high_.add(histogram_[bin], -1);
        low_rows += std::exchange(counts_[bin], 0);
        histogram_[bin].clear();
        previous = bin;
      }
    }
    return visited > 1;
  }

  examples const& data_;
  std::vector<std::uint8_t> const& bins_;  // [input][row]
  forest_settings const& settings_;
  random_stream random_;
  std::vector<std::uint16_t> inputs_;
  Sums whole_{settings_.classes}, low_ = whole_, high_ = whole_;
  std::vector<Sums> histogram_ = std::vector(256, whole_);
  std::array<std::uint32_t, 256> counts_{};
  tree tree_;
};

}  // namespace

tree_ensemble fit_forest(examples const& data, forest_settings const& settings, run_context const& context) {
  tree_ensemble forest{thresholds(data.x.columns), std::vector<tree>(settings.trees),
                       std::max<std::size_t>(1, settings.classes)};
  std::vector<std::uint8_t> bins(data.x.values.size());
  parallel_for(context, data.x.columns, [&](std::size_t input) {
    forest.cuts[input] = choose_cuts(data.x, input);
    bin_values(data.x, 0, data.size(), input, forest.cuts[input], &bins[input * data.size()]);
  });
  auto const grow = [&](std::size_t index) {
    auto const random = random_stream(context.seed).branch(index);
    forest.trees[index] = settings.classes == 0 ? tree_grower<regression_sums>(data, bins, settings, random).grow()
                                                : tree_grower<class_sums>(data, bins, settings, random).grow();
  };
  parallel_for(context, settings.trees, grow, "Growing trees");
  return forest;
}

}  // namespace tripcast::learn
