#pragma once

#include <cstdint>
#include <utility>
#include <vector>

namespace tripcast {

// The finaliser of SplitMix64.
constexpr std::uint64_t scramble(std::uint64_t x) {
  x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9;
  x = (x ^ x >> 27) * 0x94D049BB133111EB;
  return x ^ x >> 31;
}

// Numbers drawn from a counter. Each piece of work takes its own `branch`, so threads cannot change a result.
class random_stream {
 public:
  explicit constexpr random_stream(std::uint64_t seed) : counter_(scramble(seed + step)) {}
  constexpr random_stream branch(std::uint64_t key) const { return random_stream(counter_ ^ scramble(key + step)); }

  constexpr std::uint64_t bits() { return scramble(counter_ += step); }
  constexpr double uniform() { return static_cast<double>(bits() >> 11) * 0x1p-53; }
  constexpr double uniform(double low, double high) { return low + (high - low) * uniform(); }
  // For counts below 2^32.
  constexpr std::size_t below(std::size_t count) { return (bits() >> 32) * count >> 32; }
  double normal();
  double poisson(double mean);

  template <typename T>
  void shuffle(std::vector<T>& values) {
    for (std::size_t i = values.size(); i > 1; --i) std::swap(values[i - 1], values[below(i)]);
  }

 private:
  static constexpr std::uint64_t step = 0x9E3779B97F4A7C15;
  std::uint64_t counter_;
};

// Deals 0 .. count - 1 into `folds` folds of nearly equal size, and returns each one's fold.
std::vector<int> random_folds(std::size_t count, int folds, random_stream random);

}  // namespace tripcast
