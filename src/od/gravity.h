#pragma once

#include "od/estimator.h"
#include "od/features.h"

namespace tripcast::od {

// A Poisson gravity model: a power of each attribute and sensor count at both ends, a bending curve of distance,
// and the survey's profile over the hours. It uses no probe.
class gravity_model : public estimator {
 public:
  explicit gravity_model(fit_task const& task);
  explicit gravity_model(model_file const& file);

  values estimate(city_data const& city, run_context const& context) const override;
  void save(model_file& file) const override;

  values log_trips(city_data const& city, run_context const& context) const;

 private:
  features terms(city_data const& city, run_context const& context) const;

  values floors_;  // added before the logarithm, by attribute and then sensor source; 0 for one taken as it is
  values log_km_bends_, log_profile_;
  learn::linear_model weights_;
};

}  // namespace tripcast::od
