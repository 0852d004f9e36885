#include "learn/product.h"

#include <algorithm>

#include "core/late_library.h"
#include "learn/kernels.h"
#include "learn/product_library.h"

namespace tripcast::learn {
namespace {

product_library const& onednn() {
  static auto const* const loaded = static_cast<product_library const*>(load_late_library("tripcast_onednn"));
  return *loaded;
}

}  // namespace

bool has_native_bfloat16() {
  static bool const has_it = onednn().has_native_bfloat16();
  return has_it;
}

void multiply(operand a, operand b, float* result, precision wanted) {
  if (a.rows == 1 && !b.is_transposed) return row_product({a.values, a.columns}, b.values, {result, b.columns});
  bool const is_worth_rounding = std::min({a.rows, a.columns, b.columns}) >= 64;
  onednn().multiply(a, b, result, wanted == precision::fastest && is_worth_rounding && has_native_bfloat16());
}

}  // namespace tripcast::learn
