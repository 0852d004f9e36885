#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <vector>

namespace tripcast {

// Interpolated between the two nearest values; NaN if there are none.
template <typename Value>
Value sorted_quantile(std::span<Value const> sorted, double share) {
  if (sorted.empty()) return std::numeric_limits<Value>::quiet_NaN();
  double const rank = share * static_cast<double>(sorted.size() - 1);
  auto const below = static_cast<std::size_t>(rank);
  auto const part = static_cast<Value>(rank - static_cast<double>(below));
  return part > 0 ? sorted[below] + part * (sorted[below + 1] - sorted[below]) : sorted[below];
}

// On vector instructions, which beats even selecting with branches.
void sort_numbers(std::span<float> values);
void sort_numbers(std::span<double> values);

// Sorts the values.
template <typename Value>
Value quantile(std::vector<Value>& values, double share) {
  sort_numbers(values);
  return sorted_quantile<Value>(values, share);
}

template <typename Value>
Value median(std::vector<Value>& values) {
  return quantile(values, 0.5);
}

template <typename Value>
constexpr Value or_else(Value value, Value fallback) {
  return std::isnan(value) ? fallback : value;
}

// A mean that passes over NaN, and is NaN itself until it has a value.
struct running_mean {
  double sum = 0, weight = 0;

  void add(double value, double its_weight = 1) {
    if (!std::isnan(value)) sum += its_weight * value, weight += its_weight;
  }
  double value() const { return weight > 0 ? sum / weight : std::numeric_limits<double>::quiet_NaN(); }
};

// Pearson's, over the pairs that have both values; NaN if either side is constant.
class correlation {
 public:
  void add(double x, double y) {
    if (!std::isnan(x + y)) ++count_, x_ += x, y_ += y, xx_ += x * x, yy_ += y * y, xy_ += x * y;
  }
  double value() const {
    double const spread = (count_ * xx_ - x_ * x_) * (count_ * yy_ - y_ * y_);
    return spread > 0 ? (count_ * xy_ - x_ * y_) / std::sqrt(spread) : std::numeric_limits<double>::quiet_NaN();
  }

 private:
  double count_ = 0, x_ = 0, y_ = 0, xx_ = 0, yy_ = 0, xy_ = 0;
};

}  // namespace tripcast
