#include "choice/explanation.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <map>

#include "core/statistics.h"
#include "core/text.h"

namespace tripcast::choice {
namespace {

std::string verdict(double preference) {
  double const lead = std::abs(preference - 0.5);
  return lead < 0.07 ? "neither is preferred"
                     : std::format("{} is {}preferred", preference > 0.5 ? "it" : "the first",
                                   lead > 0.35   ? "strongly "
                                   : lead < 0.17 ? "slightly "
                                                 : "");
}

// The cells that a pair of rows lies in, as the places of their sets, with their strengths.
std::vector<std::pair<std::vector<std::size_t>, double>> cells_of(std::span<difference_sets const> inputs,
                                                                  survey const& cases, std::size_t a, std::size_t b) {
  std::vector<std::pair<std::vector<std::size_t>, double>> cells{{{}, 1}};
  for (auto const& input : inputs) {
    std::vector grades(std::from_range, input.after | std::views::transform([&](auto const& set) {
                                          return input.grade(
                                              set, cases.value(b, input.attribute) - cases.value(a, input.attribute));
                                        }));
    double const sum = std::ranges::fold_left(grades, 1e-12, std::plus{});
    for (auto const& [places, strength] : std::exchange(cells, {})) {
      for (std::size_t place = 0; place < grades.size(); ++place) {
        if (grades[place] > 0.01 * sum)
          cells.emplace_back(places, strength * grades[place] / sum).first.push_back(place);
      }
    }
  }
  return cells;
}

}  // namespace

std::string comparison_words(std::string const& attribute, std::size_t place, std::size_t count) {
  double const side = 2 * static_cast<double>(place) / static_cast<double>(count - 1) - 1;
  auto const words = [&]() -> std::array<std::string, 3> {
    switch (quantity_named(attribute)) {
      case quantity::time: return {"quicker", "as quick", "slower"};
      case quantity::cost: return {"cheaper", "as dear", "dearer"};
      case quantity::congestion: return {"less congested", "as congested", "more congested"};
      case quantity::distance: return {"shorter", "as long", "longer"};
      default: return {"lower in " + attribute, "the same in " + attribute, "higher in " + attribute};
    }
  }();
  if (std::abs(side) < 0.01) return "about " + words[1];
  return (count > 3 && std::abs(side) > 0.99  ? "much "
          : std::abs(side) < 0.4 && count > 5 ? "a little "
                                              : "") +
         words.at(side < 0 ? 0 : 2);
}

std::vector<spoken_rule> strongest_rules(model::segment const& fitted, survey const& cases) {
  constexpr std::size_t most_inputs = 3, most_rules = 12;
  auto inputs = fitted.fitted->sets();
  std::ranges::stable_sort(inputs, std::greater{}, [&](auto const& one) {
    return std::abs(fitted.plain.estimates[one.attribute]) /
           fitted.plain.error_of(fitted.plain.classical, one.attribute);
  });
  inputs.resize(std::min(inputs.size(), most_inputs));
  auto const utilities = fitted.fitted->utilities(cases);
  std::map<std::vector<std::size_t>, running_mean> cells;
  for (std::size_t one = 0; one < cases.cases() && !inputs.empty(); ++one) {
    auto const count = static_cast<double>(cases.rows_of(one).size());
    for (auto const [a, b] : std::views::cartesian_product(cases.rows_of(one), cases.rows_of(one))) {
      if (a >= b) continue;
      for (auto const& [places, strength] : cells_of(inputs, cases, a, b))
        cells[places].add(1 / (1 + std::exp(utilities[a] - utilities[b])), strength * 2 / (count * (count - 1)));
    }
  }
  std::vector<spoken_rule> rules;
  for (auto const& [places, mean] : cells) {
    std::vector<std::string> parts;
    for (auto const& [input, place] : std::views::zip(inputs, places))
      parts.push_back(comparison_words(cases.terms.attributes[input.attribute], place, input.after.size()));
    rules.emplace_back(std::format("If the second is {}, {}.", join(parts, " and "), verdict(mean.value())),
                       mean.value(), mean.weight);
  }
  std::ranges::stable_sort(rules, std::greater{}, &spoken_rule::cases);
  rules.resize(std::min(rules.size(), most_rules));
  return rules;
}

std::vector<std::vector<double>> response_curves(model const& fitted, survey const& cases, std::size_t attribute,
                                                 std::span<double const> factors, run_context const& context) {
  constexpr std::size_t most_curves = 6;
  std::vector<std::vector<double>> curves(std::min(cases.terms.alternatives.size(), most_curves));
  for (auto&& [alternative, curve] : curves | std::views::enumerate) {
    for (double const factor : factors) {
      auto changed = cases;
      for (std::size_t row = 0; row < cases.rows(); ++row)
        changed.x[row * cases.terms.attributes.size() + attribute] *=
            cases.alternative[row] == alternative ? factor : 1;
      auto const shares = shares_from(changed, fitted.utilities(changed, context));
      running_mean mean;
      for (std::size_t one = 0; one < cases.cases(); ++one) {
        for (auto const row : cases.rows_of(one))
          mean.add(shares[row], cases.alternative[row] == alternative ? cases.weight[one] : 0);
      }
      curve.push_back(mean.value());
    }
  }
  return curves;
}

}  // namespace tripcast::choice
