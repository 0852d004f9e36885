#pragma once

#include <string>
#include <vector>

#include "learn/errors.h"
#include "od/estimator.h"

namespace tripcast::od {

struct method_score {
  std::string method;
  learn::error_sums train, test;
  double mssim, seconds;
};

// A quarter of the known cells, hidden from every method.
struct holdout {
  survey training;
  std::vector<std::uint8_t> is_tested;  // by cell
};

// Whole origins; or whole groups, if there are many, since a survey then leaves out whole regions.
holdout hold_out_origins(survey const& truth, cell_space const& cells, run_context const& context);
holdout hold_out_cells(survey const& truth, run_context const& context);

struct scored_estimate {
  method_score score;
  values trips;
};

// The methods, then each probe scaled to the training cells' total, then all zeros.
std::vector<scored_estimate> score_methods(std::vector<std::string> const& names, holdout const& split,
                                           fit_task const& task);

struct source_loss {
  std::string source;
  learn::error_sums test;
};

// The method's errors without each probe, each sensor source and the zone attributes.
std::vector<source_loss> score_without_sources(method const& chosen, holdout const& split, fit_task const& task);

struct input_fit {
  std::string input;
  double adjusted_r2;
};

// The study's analysis of variance: how much of the known cells each input explains alone, by a straight line
// (the hour, by a mean for each hour). The best comes first.
std::vector<input_fit> explain_by_each_input(city_data const& city, survey const& truth, run_context const& context);

}  // namespace tripcast::od
