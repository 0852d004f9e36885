#pragma once

#include "choice/model.h"

namespace tripcast::choice {

struct spoken_rule {
  std::string sentence;
  double preference;  // for B over A, from 0 to 1
  double cases;       // that support it, each by the rule's strength
};

// The best-supported cells of the grid of sets over the three attributes that matter most. A cell concludes what the
// model does, on average, for the pairs of alternatives in it. None for a method without sets.
std::vector<spoken_rule> strongest_rules(model::segment const& fitted, survey const& cases);

// For a set's place among `count`, as in "much quicker".
std::string comparison_words(std::string const& attribute, std::size_t place, std::size_t count);

// Each alternative's share of the cases that offer it, as its own attribute changes by each factor.
// [alternative][factor]
std::vector<std::vector<double>> response_curves(model const& fitted, survey const& cases, std::size_t attribute,
                                                 std::span<double const> factors, run_context const& context);

}  // namespace tripcast::choice
