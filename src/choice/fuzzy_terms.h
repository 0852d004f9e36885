#pragma once

#include "choice/method.h"

namespace tripcast::choice {

// An attribute, or its logarithm, turned so that more is better and scaled to its usual difference within a case.
struct merit {
  std::size_t attribute = 0;
  int direction = 1;
  double shift = 0;  // if above 0, it is the logarithm of the attribute plus this
  double centre = 0, unit = 1;
  std::vector<double> peaks;   // of the sets for a difference above zero; those below mirror them
  double stretch = 1;          // what training has made of the peaks
  std::vector<double> levels;  // the peaks of sets over the merit itself

  double of(double value) const {
    return (direction * (shift > 0 ? std::log(std::max(value, 0.0) + shift) : value) - centre) / unit;
  }
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(merit, attribute, direction, shift, centre, unit, peaks, stretch, levels)

// Each attribute's merit, and then those of the logarithms of attributes that are never negative.
std::vector<merit> merits_of(survey const& cases, std::span<int const> directions);

// How far, from 0 to 1, a row's context is one level, or lies from `low` toward `high`.
struct trait {
  std::size_t column = 0;
  double low = 0, high = 0;  // equal for a level

  float of(double value) const {
    return static_cast<float>(low == high ? (value == low ? 1 : 0)
                                          : std::clamp((value - low) / (high - low), 0.0, 1.0));
  }
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(trait, column, low, high)
std::vector<trait> traits_of(survey const& cases);

// The terms of a neuro-fuzzy utility. With triangular sets that add up to 1, a rule base that never punishes a merit is
// a sum of ramps and of their products, with weights that are not negative. Rules read at most two inputs.
struct fuzzy_terms {
  std::vector<merit> merits;
  std::vector<std::array<std::size_t, 2>> pairs;  // of merits that have rules together
  std::vector<trait> traits;
  std::size_t labels = 0;  // alternatives that have their own terms
  bool has_rules = false;

  std::vector<learn::weight_prior> priors() const;
  // Fills in x, which is as wide as `priors`, for these cases.
  void fill(survey const& cases, std::size_t begin, std::size_t end, learn::input_matrix& x) const;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(fuzzy_terms, merits, pairs, traits, labels, has_rules)

}  // namespace tripcast::choice
