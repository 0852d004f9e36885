#include "core/statistics.h"

#include <hwy/contrib/sort/vqsort.h>

namespace tripcast {
namespace {

template <typename Value>
Value quantile_of(std::vector<Value>& values, double share) {
  // Sorting on vector instructions beats selecting with branches.
  hwy::VQSort(values.data(), values.size(), hwy::SortAscending());
  return sorted_quantile<Value>(values, share);
}

}  // namespace

float quantile(std::vector<float>& values, double share) { return quantile_of(values, share); }
double quantile(std::vector<double>& values, double share) { return quantile_of(values, share); }

}  // namespace tripcast
