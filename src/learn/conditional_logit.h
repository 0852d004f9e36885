#pragma once

#include <span>
#include <vector>

#include "core/run_context.h"
#include "learn/rows.h"

namespace tripcast::learn {

// Rows come in groups, and a softmax of x . weights shares each group out among its rows.
struct grouped_rows {
  input_matrix x;
  std::vector<std::size_t> starts{0};  // of each group, and then the end
  std::vector<float> target;           // by row; a group's add up to 1
  std::vector<float> weight;           // by group

  std::size_t groups() const { return starts.size() - 1; }
};

// In place.
void softmax(std::span<double> utilities);

struct likelihood {
  double value = 0;                           // the logarithm
  std::vector<double> gradient, information;  // the second is minus the Hessian
};
enum class derivatives { none, rough, exact };  // rough has the information in single precision
likelihood likelihood_at(grouped_rows const& data, std::span<double const> weights, derivatives wanted,
                         run_context const& context);

// Weights of one family share a Gaussian prior, whose width the evidence chooses. Family 0 has a fixed, wide one.
struct weight_prior {
  int family = 0;
  bool is_positive = false;
};
struct penalised_fit {
  std::vector<double> weights, ridges;  // the second is by family
};
// Goes on from `fit` if that is not empty.
void fit_by_evidence(grouped_rows const& data, std::span<weight_prior const> priors, penalised_fit& fit,
                     run_context const& context);

}  // namespace tripcast::learn
