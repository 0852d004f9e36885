#include "counts/pattern_classifier.h"

#include <algorithm>

#include "core/parallel.h"
#include "core/random.h"
#include "learn/forest.h"

namespace tripcast::counts {
namespace {

constexpr std::array<std::uint32_t, 4> levels{7, 31, 12, 2};  // of the calendar's inputs
constexpr std::uint32_t one_hot_size = 7 + 31 + 12 + 2;

std::vector<learn::sparse_row> one_hot(learn::input_matrix const& days) {
  std::vector<learn::sparse_row> rows(days.rows);
  for (std::size_t day = 0; day < days.rows; ++day) {
    rows[day].reserve(days.columns);
    for (std::uint32_t j = 0, first = 0; j < days.columns; ++j) {
      float const value = days.row(day)[j];
      rows[day].push_back(j < levels.size() ? learn::sparse_entry{first + static_cast<std::uint32_t>(value), 1}
                                            : learn::sparse_entry{first, value});
      first += j < levels.size() ? levels.at(j) : 1;
    }
  }
  return rows;
}

}  // namespace

learn::input_matrix classifier_inputs(std::span<epoch_day const> days, day_facts const& facts,
                                      day_inputs const& inputs) {
  learn::input_matrix x(days.size(), levels.size() + inputs.size());
  for (std::size_t i = 0; i < days.size(); ++i) {
    auto const date = civil(days[i]);
    std::array const own{weekday_of(days[i]), date.day - 1, date.month - 1, facts.days.is_holiday(days[i]) ? 1 : 0};
    std::ranges::copy(inputs.on(days[i], facts), std::ranges::copy(own, x.row(i)).out);
  }
  return x;
}

pattern_classifier::pattern_classifier(classifier_kind kind, learn::examples const& days, std::size_t patterns,
                                       int trees, run_context const& context)
    : patterns_(patterns), forest_{learn::thresholds(days.x.columns)} {
  if (kind == classifier_kind::forest) {
    double const share = 1 / std::sqrt(static_cast<double>(days.x.columns));
    forest_ = learn::fit_forest(
        days, {.trees = trees, .most_depth = 10, .least_leaf_rows = 1, .input_share = share, .classes = patterns},
        context);
    return;
  }
  softmax_ = learn::fit_softmax(one_hot(days.x), std::vector<int>(days.y.begin(), days.y.end()),
                                one_hot_size + days.x.columns - levels.size(), patterns, 0.5);
}

pattern_classifier::pattern_classifier(model_file const& file)
    : patterns_(file.header.at("patterns")),
      forest_(learn::tree_ensemble::load(file, "forest")),
      softmax_{patterns_, file.get<float>("softmax")} {
  model_file::check(patterns_ > 0 && softmax_.weights.size() % patterns_ == 0 &&
                        (forest_.trees.empty() || forest_.outputs == patterns_),
                    "patterns");
}

void pattern_classifier::save(model_file& file) const {
  file.header["patterns"] = patterns_;
  forest_.save(file, "forest");
  file.put("softmax", softmax_.weights);
}

std::vector<int> pattern_classifier::classify(learn::input_matrix const& days) const {
  auto const shares = forest_.trees.empty() ? softmax_.probabilities(one_hot(days)) : forest_.predict(days);
  std::vector<int> labels(days.rows);
  for (std::size_t i = 0; i < days.rows; ++i) {
    std::span const own(&shares[i * patterns_], patterns_);
    labels[i] = static_cast<int>(std::ranges::max_element(own) - own.begin());
  }
  return labels;
}

classifier_test cross_validate(classifier_kind kind, learn::examples const& days, std::size_t patterns, int trees,
                               run_context const& context) {
  int const folds = static_cast<int>(std::min<std::size_t>(5, days.size()));
  classifier_test test{std::vector<int>(days.size()), 1, 1};
  if (folds < 2) return test;
  auto const fold_of = random_folds(days.size(), folds, random_stream(context.seed));
  std::vector<std::vector<int>> labels(folds);
  parallel_for(context, folds, [&](std::size_t fold) {
    labels[fold] =
        pattern_classifier(kind, learn::outside_fold(days, fold_of, static_cast<int>(fold)), patterns, trees, context)
            .classify(days.x);
  });
  std::array<double, 2> right{};
  for (std::size_t i = 0; i < days.size(); ++i) {
    test.predicted[i] = labels[fold_of[i]][i];
    for (int fold = 0; fold < folds; ++fold)
      right.at(fold == fold_of[i] ? 1 : 0) += labels[fold][i] == static_cast<int>(days.y[i]) ? 1 : 0;
  }
  test.train_accuracy = right[0] / static_cast<double>(days.size() * (folds - 1));
  test.test_accuracy = right[1] / static_cast<double>(days.size());
  return test;
}

}  // namespace tripcast::counts
