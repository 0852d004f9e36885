#include "learn/kmeans.h"

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

namespace tripcast::learn {
namespace {

input_matrix spread_centres(input_matrix const& x, std::size_t count, random_stream& random) {
  input_matrix centres(0, x.columns);
  std::vector<double> nearest(x.rows, 1e30), cumulative(x.rows);
  while (centres.rows < count) {
    std::partial_sum(nearest.begin(), nearest.end(), cumulative.begin());
    if (!(cumulative.back() > 0)) break;
    auto const* chosen =
        x.row(std::ranges::upper_bound(cumulative, random.uniform() * cumulative.back()) - cumulative.begin());
    centres.values.insert(centres.values.end(), chosen, chosen + x.columns);
    ++centres.rows;
    for (std::size_t i = 0; i < x.rows; ++i)
      nearest[i] = std::min<double>(nearest[i], squared_distance(x.row(i), chosen, x.columns));
  }
  return centres;
}

// Moves the centres to their rows' means, largest cluster first, and drops those that have no row.
void recentre(input_matrix const& x, clusters& found) {
  std::vector<int> sizes(found.centres.rows), order(sizes.size()), rank(sizes.size());
  for (int const label : found.labels) ++sizes[label];
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{}, [&](int k) { return sizes[k]; });
  for (int k = 0; k < std::ssize(order); ++k) rank[order[k]] = k;
  found.centres = {sizes.size() - std::ranges::count(sizes, 0), x.columns};
  for (std::size_t i = 0; i < x.rows; ++i) {
    float const share = 1 / static_cast<float>(sizes[found.labels[i]]);
    found.labels[i] = rank[found.labels[i]];
    for (std::size_t j = 0; j < x.columns; ++j) found.centres.row(found.labels[i])[j] += share * x.row(i)[j];
  }
}

clusters settle(input_matrix const& x, input_matrix centres) {
  clusters found{std::vector<int>(x.rows, -1), std::move(centres)};
  for (int round = 0, moved = 1; round < 50 && moved > 0; ++round) {
    moved = 0;
    found.squared_error = 0;
    for (std::size_t i = 0; i < x.rows; ++i) {
      std::pair nearest{std::numeric_limits<float>::infinity(), 0};
      for (int k = 0; std::cmp_less(k, found.centres.rows); ++k)
        nearest = std::min(nearest, {squared_distance(x.row(i), found.centres.row(k), x.columns), k});
      moved += std::exchange(found.labels[i], nearest.second) != nearest.second ? 1 : 0;
      found.squared_error += nearest.first;
    }
    recentre(x, found);
  }
  return found;
}

}  // namespace

float squared_distance(float const* a, float const* b, std::size_t size) {
  float sum = 0;
#pragma omp simd reduction(+ : sum)
  for (std::size_t j = 0; j < size; ++j) sum += (a[j] - b[j]) * (a[j] - b[j]);
  return sum;
}

clusters find_clusters(input_matrix const& x, std::size_t count, random_stream random, int starts) {
  clusters best{.squared_error = std::numeric_limits<double>::infinity()};
  for (int start = 0; start < starts; ++start) {
    auto found = settle(x, spread_centres(x, count, random));
    if (found.squared_error < best.squared_error) best = std::move(found);
  }
  return best;
}

}  // namespace tripcast::learn
