#include "learn/rows.h"

#include <algorithm>
#include <cmath>

namespace tripcast::learn {
namespace {

examples select(examples const& all, std::span<int const> fold, int named, bool is_inside) {
  auto const inside = static_cast<std::size_t>(std::ranges::count(fold, named));
  examples part{{is_inside ? inside : all.size() - inside, all.x.columns}};
  for (std::size_t i = 0; i < all.size(); ++i) {
    if ((fold[i] == named) != is_inside) continue;
    std::copy_n(all.x.row(i), all.x.columns, part.x.row(part.size()));
    part.y.push_back(all.y[i]);
    part.weight.push_back(all.weight[i]);
    if (!all.offset.empty()) part.offset.push_back(all.offset[i]);
  }
  return part;
}

}  // namespace

examples in_fold(examples const& all, std::span<int const> fold, int wanted) { return select(all, fold, wanted, true); }

examples outside_fold(examples const& all, std::span<int const> fold, int unwanted) {
  return select(all, fold, unwanted, false);
}

standardiser standardiser::of(input_matrix const& x) {
  std::vector<double> sum(x.columns), squares(x.columns);
  for (std::size_t i = 0; i < x.rows; ++i) {
    for (std::size_t j = 0; j < x.columns; ++j) {
      double const value = static_cast<double>(x.row(i)[j]) - x.row(0)[j];  // so that a constant gives exactly 0
      sum[j] += value;
      squares[j] += value * value;
    }
  }
  standardiser found;
  for (std::size_t j = 0; j < x.columns; ++j) {
    double const mean = sum[j] / x.rows, deviation = std::sqrt(std::max(0.0, squares[j] / x.rows - mean * mean));
    found.mean.push_back(static_cast<float>(mean + x.row(0)[j]));
    found.scale.push_back(deviation > 1e-6 * std::abs(found.mean[j]) + 1e-30 ? static_cast<float>(1 / deviation) : 0);
  }
  return found;
}

void standardiser::apply(input_matrix& x) const {
  for (std::size_t i = 0; i < x.rows; ++i) {
    for (std::size_t j = 0; j < x.columns; ++j) x.row(i)[j] = (x.row(i)[j] - mean[j]) * scale[j];
  }
}

}  // namespace tripcast::learn
