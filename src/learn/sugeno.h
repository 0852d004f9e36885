#pragma once

#include <array>
#include <span>
#include <vector>

#include "core/run_context.h"

namespace tripcast::learn {

enum class set_shape { triangle, bell, gaussian };

// A triangle is (left, peak, right), a bell (width, slope, centre), and a Gaussian (deviation, unused, centre).
using fuzzy_set = std::array<double, 3>;
// `slopes`, if given, gets the grade's derivative by each of the set's numbers.
double grade_in(set_shape shape, fuzzy_set const& set, double x, fuzzy_set* slopes = nullptr);

// Jang's ANFIS: a first-order Sugeno system with a rule for each cell of a grid of sets.
struct sugeno {
  set_shape shape = set_shape::triangle;
  std::vector<std::vector<fuzzy_set>> sets;  // by input
  std::vector<double> rules;                 // [rule][input, then a constant]; the last input's set changes fastest

  // Sets that are spread evenly over each input's range. `x` is [example][input].
  static sugeno on_grid(set_shape shape, std::size_t sets_each, std::size_t inputs, std::span<double const> x);

  // 0 where no rule fires.
  double predict(std::span<double const> x) const;
  // The sum of squared errors, and its gradient by the sets.
  double error(std::span<double const> x, std::span<double const> y,
               std::vector<std::vector<fuzzy_set>>& gradient) const;
  // Hybrid learning: an epoch is least squares for the rules and a gradient step for the sets. Keeps the best epoch.
  void train(std::span<double const> x, std::span<double const> y, int epochs, run_context const& context);
};

}  // namespace tripcast::learn
