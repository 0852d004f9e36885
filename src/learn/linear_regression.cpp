#include "learn/linear_regression.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>

#include "learn/product.h"

namespace tripcast::learn {
namespace {

float target(examples const& data, std::size_t i) { return data.y[i] - (data.offset.empty() ? 0 : data.offset[i]); }

}  // namespace

std::vector<float> fit_least_squares(examples const& data, double shrink) {
  constexpr std::size_t block = 1024;
  std::size_t const inputs = data.x.columns, width = inputs + 1;  // the target comes last
  auto const size = static_cast<Eigen::Index>(inputs);
  Eigen::MatrixXd sums = Eigen::MatrixXd::Zero(size + 1, size + 1);
  Eigen::MatrixXf square(size + 1, size + 1);
  input_matrix scaled(block, width);
  for (std::size_t first = 0; first < data.size(); first += block) {
    if (first + block > data.size()) std::ranges::fill(scaled.values, 0);
    for (std::size_t i = first; i < std::min(first + block, data.size()); ++i) {
      float const root = std::sqrt(data.weight[i]);
      for (std::size_t j = 0; j < inputs; ++j) scaled.row(i - first)[j] = root * data.x.row(i)[j];
      scaled.row(i - first)[inputs] = root * target(data, i);
    }
    operand const factor{scaled.values.data(), block, width};
    multiply(factor.transposed(), factor, square.data(), precision::single);
    sums += square.cast<double>();
  }
  Eigen::MatrixXd system = sums.topLeftCorner(size, size);
  system.diagonal().array() = system.diagonal().array() * (1 + shrink + 1e-6) + 1e-12;
  Eigen::VectorXf const weights = system.ldlt().solve(sums.col(size).head(size)).cast<float>();
  return {weights.begin(), weights.end()};
}

std::vector<float> fit_least_absolute(examples data, double shrink, float smooth) {
  auto const given = data.weight;
  std::vector<float> weights(data.x.columns);
  for (int round = 0; round < 6; ++round) {
    for (std::size_t i = 0; i < data.size(); ++i) {
      data.weight[i] = given[i] / std::max(smooth, std::abs(target(data, i) - dot(weights, data.x.row(i))));
    }
    weights = fit_least_squares(data, shrink);
  }
  return weights;
}

}  // namespace tripcast::learn
