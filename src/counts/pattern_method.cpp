#include <cmath>

#include "core/parallel.h"
#include "counts/patterns.h"
#include "learn/intervals.h"

namespace tripcast::counts {
namespace {

// The Aimsun method: a day's forecast is the pattern that the calendar predicts for it.
class pattern_forecaster : public forecaster {
 public:
  pattern_forecaster(fit_task const& task, day_patterns const& patterns, classifier_kind kind)
      : inputs_(patterns.inputs),
        classifier_(kind, patterns.examples, patterns.count, pattern_classifier::study_trees, task.context),
        roots_(pattern_roots(patterns, task.past, task.facts.days, task.context)),
        bands_(roots_.size() / patterns.count) {
    auto const& past = task.past;
    std::size_t const periods = past.roots.periods;
    // Each period's errors, with the patterns that cross-validation predicted and the level shifts left in.
    parallel_for(task.context, bands_.size(), [&](std::size_t cell) {
      std::vector<float> errors;
      for (std::size_t i = 0; i < patterns.days.size(); ++i) {
        float const error = past.roots.at(cell / periods, patterns.days[i])[cell % periods] -
                            roots_[patterns.test.predicted[i] * bands_.size() + cell];
        if (!std::isnan(error)) errors.push_back(error);
      }
      float const guess = 1 + roots_[cell] / 10;
      bands_[cell] = learn::error_band::of(std::move(errors), {-guess, guess});
    });
  }

  pattern_forecaster(model_file const& file, std::size_t cells)
      : inputs_(day_inputs::load(file)),
        classifier_(file),
        roots_(file.get<float>("roots", classifier_.patterns() * cells)),
        bands_(file.get<learn::error_band>("bands", cells)) {}

  void save(model_file& file) const override {
    inputs_.save(file);
    classifier_.save(file);
    file.put("roots", roots_);
    file.put("bands", bands_);
  }

  day_forecasts start(outlook const& known) const override {
    return [this, known, days = std::vector<epoch_day>(), labels = std::vector<int>()](epoch_day day) mutable {
      if (days.empty() || day > days.back()) {  // trees take a block of rows as quickly as one
        days.resize(learn::block_rows);
        std::iota(days.begin(), days.end(), day);
        labels = classifier_.classify(classifier_inputs(days, known.facts, inputs_));
      }
      std::vector<root_forecast> forecasts(bands_.size());
      for (std::size_t cell = 0; cell < bands_.size(); ++cell) {
        forecasts[cell] = {roots_[labels[day - days[0]] * bands_.size() + cell], bands_[cell].low, bands_[cell].high};
      }
      return forecasts;
    };
  }

 private:
  day_inputs inputs_;
  pattern_classifier classifier_;
  std::vector<float> roots_;              // [pattern][sensor][period]
  std::vector<learn::error_band> bands_;  // [sensor][period], in roots
};

}  // namespace

std::unique_ptr<forecaster> fit_patterns(fit_task const& task, day_patterns const& patterns, classifier_kind kind) {
  return std::make_unique<pattern_forecaster>(task, patterns, kind);
}

std::unique_ptr<forecaster> load_patterns(model_file const& file, std::size_t sensors, std::size_t periods) {
  return std::make_unique<pattern_forecaster>(file, sensors * periods);
}

}  // namespace tripcast::counts
