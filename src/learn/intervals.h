#pragma once

#include <vector>

#include "core/statistics.h"

namespace tripcast::learn {

// The 80% interval of an error, in units of the error's expected size. It always takes in zero.
struct error_band {
  float low = -1.6F, high = 1.6F;  // of a normal error, in mean absolute errors

  // Too few errors leave the fallback.
  static error_band of(std::vector<float> errors, error_band fallback) {
    if (errors.size() < 50) return fallback;
    return {std::min(quantile(errors, 0.1), 0.0F), std::max(quantile(errors, 0.9), 0.0F)};
  }
};

}  // namespace tripcast::learn
