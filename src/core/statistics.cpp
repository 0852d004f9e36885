#include "core/statistics.h"

#include <hwy/contrib/sort/vqsort.h>

namespace tripcast {
namespace {

template <typename Value>
Value quantile_of(std::vector<Value>& values, double share) {
  if (values.empty()) return std::numeric_limits<Value>::quiet_NaN();
  double const rank = share * static_cast<double>(values.size() - 1);
  auto const below = static_cast<std::size_t>(rank);
  auto const part = static_cast<Value>(rank - std::floor(rank));
  // Sorting on vector instructions beats selecting with branches.
  hwy::VQSort(values.data(), values.size(), hwy::SortAscending());
  return part > 0 ? values[below] + part * (values[below + 1] - values[below]) : values[below];
}

}  // namespace

float quantile(std::vector<float>& values, double share) { return quantile_of(values, share); }
double quantile(std::vector<double>& values, double share) { return quantile_of(values, share); }

}  // namespace tripcast
