// Boosted trees that never punish a merit, nor reward a rival's.

#include <algorithm>
#include <cmath>

#include "choice/fuzzy_terms.h"
#include "learn/boosting.h"

namespace tripcast::choice {
namespace {

struct tree_inputs {
  std::vector<merit> merits;
  std::vector<trait> traits;
  std::size_t labels = 0;

  // For each input, whether the utility rises (1) or falls (-1) with it, or is free.
  std::vector<int> slopes() const {
    std::vector<int> all;
    for (auto const& one : merits) {
      all.insert(all.end(), one.shift > 0 ? 2 : 3, 1);
      all.insert(all.end(), one.shift > 0 ? 0 : labels, -1);
    }
    all.insert(all.end(), labels + traits.size(), 0);
    return all;
  }

  learn::input_matrix of(survey const& cases) const {
    constexpr double absent = -1e6;
    learn::input_matrix x(cases.rows(), slopes().size());
    std::vector<double> values, sorted;
    for (std::size_t one = 0; one < cases.cases(); ++one) {
      std::size_t column = 0;
      auto const put = [&](auto const& value_of) {
        for (auto const row : cases.rows_of(one)) x.row(row)[column] = static_cast<float>(value_of(row));
        ++column;
      };
      for (auto const& own : merits) {
        values.assign_range(cases.rows_of(one) |
                            std::views::transform([&](auto row) { return own.of(cases.value(row, own.attribute)); }));
        auto const value = [&](std::size_t row) { return values[row - cases.starts[one]]; };
        auto const best_rival = [&](std::size_t row, auto const& counts) {
          double best = absent;
          for (auto const other : cases.rows_of(one))
            best = other != row && counts(other) ? std::max(best, value(other)) : best;
          return best;
        };
        sorted = values;  // so that rounding cannot tell the order of the rows
        std::ranges::sort(sorted);
        double const mean = std::ranges::fold_left(sorted, 0.0, std::plus{}) / static_cast<double>(values.size());
        put([&](std::size_t row) { return value(row) - mean; });
        put([&](std::size_t row) { return value(row) - best_rival(row, [](auto) { return true; }); });
        if (own.shift > 0) continue;
        put(value);
        for (id_index label = 0; label < labels; ++label)
          put([&](std::size_t row) {
            return best_rival(row, [&](auto other) { return cases.alternative[other] == label; });
          });
      }
      for (id_index label = 0; label < labels; ++label)
        put([&](std::size_t row) { return cases.alternative[row] == label; });
      for (auto const& kind : traits) put([&](std::size_t row) { return kind.of(cases.context_of(row, kind.column)); });
    }
    return x;
  }
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(tree_inputs, merits, traits, labels)

class tree_method : public method {
 public:
  tree_method(tree_inputs inputs, learn::tree_ensemble trees) : inputs_(std::move(inputs)), trees_(std::move(trees)) {}

  std::vector<double> utilities(survey const& cases) const override {
    return {std::from_range, trees_.predict(inputs_.of(cases))};
  }

  json save(model_file& file, std::string const& name) const override {
    trees_.save(file, name);
    return {{"form", "trees"}, {"inputs", inputs_}, {"trees", name}};
  }

 private:
  tree_inputs inputs_;
  learn::tree_ensemble trees_;
};

learn::examples tree_examples(tree_inputs const& inputs, survey const& cases, method const& base) {
  return {inputs.of(cases),
          cases.share,
          std::vector<float>(cases.rows(), 1),
          {std::from_range,
           base.utilities(cases) | std::views::transform([](double value) { return static_cast<float>(value); })}};
}

}  // namespace

shared_method fit_trees(survey const& cases, survey const& validation, method const& base, guidance const& guide,
                        run_context const& context) {
  constexpr std::size_t most_tree_labels = 6;
  tree_inputs const inputs{
      merits_of(cases, guide.directions), traits_of(cases),
      cases.terms.constants.empty() ? 0 : std::min(cases.terms.alternatives.size(), most_tree_labels)};
  auto const derive = [&](std::vector<double> utilities, std::span<float> gradient, std::span<float> curvature) {
    auto const shares = shares_from(cases, std::move(utilities));
    for (std::size_t one = 0; one < cases.cases(); ++one) {
      for (auto const row : cases.rows_of(one)) {
        gradient[row] = cases.weight[one] * static_cast<float>(shares[row] - cases.share[row]);
        curvature[row] = cases.weight[one] * static_cast<float>(shares[row] * (1 - shares[row]) + 1e-6);
      }
    }
  };
  auto const loss = [&](std::vector<double> utilities) {
    auto const shares = shares_from(validation, std::move(utilities));
    double sum = 0;
    for (std::size_t one = 0; one < validation.cases(); ++one) {
      for (auto const row : validation.rows_of(one))
        sum -= validation.share[row] > 0 ? validation.weight[one] * validation.share[row] * std::log(shares[row]) : 0;
    }
    return sum;
  };
  return std::make_shared<tree_method>(
      inputs, learn::fit_boosting(tree_examples(inputs, cases, base), tree_examples(inputs, validation, base),
                                  {.objective = "none",
                                   .rate = 0.25,
                                   .most_rounds = 100,
                                   .patience = 10,
                                   .leaves = 8,
                                   .bins = 31,
                                   .least_leaf_rows = 40,
                                   .binning_rows = 4000,
                                   .input_share = 0.35,
                                   .ridge = 20,
                                   .has_random_cuts = true,
                                   .slopes = inputs.slopes(),
                                   .own_derivatives = derive,
                                   .own_loss = loss},
                                  context));
}

shared_method load_trees(json const& entry, model_file const& file) {
  return std::make_shared<tree_method>(entry.at("inputs").get<tree_inputs>(),
                                       learn::tree_ensemble::load(file, entry.at("trees")));
}

}  // namespace tripcast::choice
