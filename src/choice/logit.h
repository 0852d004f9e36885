#pragma once

#include "choice/method.h"

namespace tripcast::choice {

// The multinomial logit, with a term for each attribute and then each constant.
struct logit : method {
  std::vector<std::string> terms;
  std::vector<double> estimates;
  std::vector<double> classical, robust, clustered;  // covariances, [term][term]
  double log_likelihood = 0, null_log_likelihood = 0;

  // With no `ridge`, it throws where maximum likelihood has no answer, and says why. The ridge is on terms scaled to a
  // deviation of 1.
  static logit fit(survey const& cases, double ridge, run_context const& context);
  static logit load(json const& entry);

  std::vector<double> utilities(survey const& cases) const override { return utilities_at(cases, estimates); }
  json save(model_file& file, std::string const& name) const override;

  static std::vector<double> utilities_at(survey const& cases, std::span<double const> weights);
  double error_of(std::vector<double> const& covariance, std::size_t term) const {
    return std::sqrt(covariance[term * (terms.size() + 1)]);
  }
  // A draw of how far the estimates may be from the truth, by the clustered errors.
  std::vector<double> drawn_error(std::uint64_t seed) const;
  // One term over another, and its clustered error by the delta method.
  std::pair<double, double> ratio(std::size_t above, std::size_t below) const;
  // Of an alternative's total share to its own attribute.
  double elasticity(survey const& cases, id_index alternative, std::size_t attribute,
                    std::span<double const> shares) const;
};

}  // namespace tripcast::choice
