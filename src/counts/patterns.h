#pragma once

#include "counts/forecaster.h"
#include "counts/pattern_classifier.h"

namespace tripcast::counts {

// The kinds of day that a network has. Days with under half the usual number of counts are left out.
struct day_patterns {
  std::vector<epoch_day> days;
  std::vector<int> labels;  // by day; 0 is the commonest pattern
  std::size_t count = 0;
  day_inputs inputs;
  learn::examples examples;  // the days, for a classifier
  classifier_test test;      // of a small classifier
  // By day: the distance from the pattern that the calendar predicts, in multiples of the median distance.
  std::vector<double> oddness;
  std::vector<epoch_day> representatives;  // by pattern: the day nearest to its centre
  // If the count was chosen: each one tried, and the root mean square GEH that its cross-validated forecasts leave.
  std::vector<double> counts_tried, errors;

  static constexpr double least_unusual = 2;
};

day_patterns find_patterns(fit_task const& task, classifier_kind kind);

// Each pattern's mean roots at each sensor's latest level: [pattern][sensor][period].
std::vector<float> pattern_roots(day_patterns const& patterns, history const& past, calendar const& days,
                                 run_context const& context);

// Plain names such as "Fridays, October to March", all different.
std::vector<std::string> pattern_names(day_patterns const& patterns, calendar const& days);

std::unique_ptr<forecaster> fit_patterns(fit_task const& task, day_patterns const& patterns, classifier_kind kind);
std::unique_ptr<forecaster> load_patterns(model_file const& file, std::size_t sensors, std::size_t periods);

}  // namespace tripcast::counts
