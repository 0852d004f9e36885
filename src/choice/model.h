#pragma once

#include "choice/logit.h"

namespace tripcast::choice {

// The default first.
std::vector<std::string> method_names();

// A method fitted to each segment of a survey. With no segments there is one, with an empty name.
struct model {
  struct segment {
    std::string name;
    shared_method fitted;
    logit plain;  // the method itself, or what stands in for its uncertainty
    json blend;   // auto's weights, just after a fit
  };

  std::string method_name;
  survey_terms terms;
  std::vector<double> means;  // of the attributes
  std::vector<segment> segments;

  static model fit(survey const& cases, std::span<std::string const> segment_names, fit_settings const& settings,
                   run_context& context);
  static model load(model_file const& file);
  void save(model_file& file) const;

  // By row.
  std::vector<double> utilities(survey const& cases, run_context const& context) const;
  // By case, a row.
  std::vector<std::size_t> picks(survey const& cases, std::span<double const> utilities) const;
};

// Of attributes whose weight clearly has the wrong sign.
void warn_of_odd_signs(logit const& plain, survey_terms const& terms, run_context& context);

}  // namespace tripcast::choice
