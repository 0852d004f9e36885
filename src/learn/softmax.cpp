#include "learn/softmax.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "learn/kernels.h"
#include "learn/sparse_ridge.h"

namespace tripcast::learn {

std::vector<float> softmax_model::probabilities(std::span<sparse_row const> rows) const {
  std::vector<float> shares(rows.size() * classes);
  auto const of_row = [&](std::size_t i) { return std::span(shares).subspan(i * classes, classes); };
  for (std::size_t i = 0; i < rows.size(); ++i) {
    add_product(rows[i], weights, of_row(i));
    float const most = std::ranges::max(of_row(i));
    for (auto& share : of_row(i)) share -= most;
  }
  exp_in_place(shares);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    float const scale = 1 / std::ranges::fold_left(of_row(i), 0.0F, std::plus{});
    for (auto& share : of_row(i)) share *= scale;
  }
  return shares;
}

double softmax_model::loss(std::span<sparse_row const> rows, std::span<int const> labels, double ridge,
                           std::vector<float>& gradient) const {
  double total = ridge / 2 * std::inner_product(weights.begin(), weights.end(), weights.begin(), 0.0);
  gradient = weights;
  for (auto& slope : gradient) slope *= static_cast<float>(ridge);
  auto shares = probabilities(rows);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    float* __restrict const errors = &shares[i * classes];
    total -= std::log(std::max(errors[labels[i]], 1e-30F));
    errors[labels[i]] -= 1;
    for (auto const [input, value] : rows[i]) {
      for (std::size_t k = 0; k < classes; ++k) gradient[input * classes + k] += value * errors[k];
    }
  }
  return total;
}

softmax_model fit_softmax(std::span<sparse_row const> rows, std::span<int const> labels, std::size_t inputs,
                          std::size_t classes, double ridge) {
  constexpr int steps = 120;
  softmax_model model{classes, std::vector<float>(inputs * classes)};
  std::vector<float> gradient, mean(model.weights.size()), square(mean.size());
  for (int step = 0; step < steps; ++step) {
    model.loss(rows, labels, ridge, gradient);
    float const rate = 0.3F * static_cast<float>(steps - step) / steps;
    adam_update(model.weights, gradient.data(), mean.data(), square.data(), {rate, 0.8F, 0.95F, 1e-6F});
  }
  return model;
}

}  // namespace tripcast::learn
