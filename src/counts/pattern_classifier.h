#pragma once

#include "core/run_context.h"
#include "counts/day_inputs.h"
#include "learn/softmax.h"
#include "learn/trees.h"

namespace tripcast::counts {

enum class classifier_kind { forest, logistic };
inline classifier_kind classifier_named(std::string_view name) {
  return name == "forest" ? classifier_kind::forest : classifier_kind::logistic;
}

// Weekday, day of the month, month and holiday, then any weather and events: a row for each day.
learn::input_matrix classifier_inputs(std::span<epoch_day const> days, day_facts const& facts,
                                      day_inputs const& inputs);

// Tells a day's pattern from those inputs.
class pattern_classifier {
 public:
  static constexpr int study_trees = 1000;

  // The examples' y is the pattern's number.
  pattern_classifier(classifier_kind kind, learn::examples const& days, std::size_t patterns, int trees,
                     run_context const& context);
  explicit pattern_classifier(model_file const& file);
  void save(model_file& file) const;

  std::size_t patterns() const { return patterns_; }
  std::vector<int> classify(learn::input_matrix const& days) const;

 private:
  std::size_t patterns_;
  learn::tree_ensemble forest_;  // has no trees under logistic
  learn::softmax_model softmax_;
};

struct classifier_test {
  std::vector<int> predicted;  // each day's pattern, from the folds that it is not in
  double train_accuracy = 0, test_accuracy = 0;
};
// Five folds of days, drawn at random as in the Aimsun article.
classifier_test cross_validate(classifier_kind kind, learn::examples const& days, std::size_t patterns, int trees,
                               run_context const& context);

}  // namespace tripcast::counts
