#include "core/random.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace tripcast {

double random_stream::normal() {
  double const radius = std::sqrt(-2 * std::log(1 - uniform()));
  return radius * std::cos(2 * std::numbers::pi * uniform());
}

double random_stream::poisson(double mean) {
  if (mean > 50) return std::max(0.0, std::round(mean + std::sqrt(mean) * normal()));  // close enough to normal
  double const limit = std::exp(-mean);
  int count = 0;
  for (double product = uniform(); product > limit; ++count) product *= uniform();
  return count;
}

std::vector<int> random_folds(std::size_t count, int folds, random_stream random) {
  std::vector<int> fold(count);
  for (std::size_t i = 0; i < count; ++i) fold[i] = static_cast<int>(i % folds);
  random.shuffle(fold);
  return fold;
}

}  // namespace tripcast
