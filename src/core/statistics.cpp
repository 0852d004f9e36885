#include "core/statistics.h"

#include <hwy/contrib/sort/vqsort.h>

namespace tripcast {

void sort_numbers(std::span<float> values) { hwy::VQSort(values.data(), values.size(), hwy::SortAscending()); }
void sort_numbers(std::span<double> values) { hwy::VQSort(values.data(), values.size(), hwy::SortAscending()); }

}  // namespace tripcast
