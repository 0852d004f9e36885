#pragma once

#include <string>

#include "counts/patterns.h"
#include "learn/errors.h"

namespace tripcast::counts {

// The GEH statistic of two hourly flows.
double geh(double estimate, double count);
// Within 100 an hour below 700, 15% up to 2,700 and 400 above: the flow criterion of the DfT's TAG unit M3.1.
bool meets_tag_band(double estimate, double count);

struct method_score {
  std::string name;
  bool has_intervals = true;
  std::vector<double> daily_geh5;  // per cent, by scored day
  learn::error_sums errors;
  double covered = 0, within_band = 0;
  std::vector<root_forecast> shown;  // of the shown sensors: [day][sensor][period]

  double mean_of_worst(std::size_t days) const;
};

struct test_plan {
  int test_days, folds;
  std::size_t patterns;
  std::vector<std::string> methods;
  std::vector<id_index> shown_sensors;  // whose last `shown_days` of forecasts are kept
  int shown_days;
};

// Fits on the days before each of several successive test periods, and scores the forecasts against `truth`.
// `auto` is scored twice: from the calendar alone, and a day ahead. The weekday median comes last.
std::vector<method_score> score_methods(flow_grid const& flows, history const& truth, day_facts const& facts,
                                        test_plan const& plan, run_context const& context);

}  // namespace tripcast::counts
