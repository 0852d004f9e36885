#pragma once

#include "learn/product.h"

namespace tripcast::learn {

// What needs oneDNN, which would add a third to the time to start. The code in onednn/ is therefore a library of its
// own that is loaded on first use.
struct product_library {
  bool (*has_native_bfloat16)();
  void (*multiply)(operand a, operand b, float* result, bool in_bfloat16);
};

}  // namespace tripcast::learn
