#pragma once

#include <string>

#include "core/model_file.h"
#include "core/run_context.h"
#include "learn/rows.h"

namespace tripcast::learn {

// A weighted sum of inputs. Each input is held near the range that it was fitted on, so that one odd zone cannot
// send an exponential off the scale.
struct linear_model {
  struct term {
    float weight, low, high;
    float operator()(float x) const { return weight * (x < low ? low : x > high ? high : x); }
  };
  float intercept = 0;
  std::vector<term> terms;

  void save(model_file& file, std::string const& name) const;
  static linear_model load(model_file const& file, std::string const& name);
};

// Fits log E[y] = offset + intercept + weights . x by Newton's method. `ridge` penalises the squared weights of the
// standardised inputs, as a share of the total of y.
linear_model fit_poisson(examples data, double ridge, run_context const& context);

}  // namespace tripcast::learn
