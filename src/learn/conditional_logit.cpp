#include "learn/conditional_logit.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <ranges>

#include "core/parallel.h"
#include "learn/product.h"

namespace tripcast::learn {
namespace {

using float_rows = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using const_vector = Eigen::Map<Eigen::VectorXd const>;

struct likelihood_part {
  double value = 0;
  Eigen::VectorXd gradient;
  Eigen::MatrixXd information;
};

likelihood_part likelihood_of_groups(grouped_rows const& data, const_vector const& weights, derivatives wanted,
                                     std::size_t begin, std::size_t end) {
  constexpr std::size_t row_step = 512;  // oneDNN prepares each shape of product anew
  auto const width = weights.size();
  auto const offset = data.starts[begin], rows = data.starts[end] - offset;
  Eigen::Map<float_rows const> const x(data.x.row(offset), static_cast<Eigen::Index>(rows), width);
  likelihood_part part{0, Eigen::VectorXd::Zero(width)};
  float_rows spread = float_rows::Zero(wanted == derivatives::none ? 0 : block_count(rows, row_step) * row_step, width);
  Eigen::RowVectorXf mean(width);
  // Many weights are never wanted exactly, and single precision is several times as fast.
  bool const is_rough = wanted != derivatives::exact && width > 16;
  Eigen::VectorXd const utilities =
      is_rough ? Eigen::VectorXd((x * weights.cast<float>()).cast<double>()) : x.cast<double>().lazyProduct(weights);
  Eigen::VectorXd misses = Eigen::VectorXd::Zero(x.rows());
  std::vector<double> shares;
  for (auto group = begin; group < end; ++group) {
    auto const first = static_cast<Eigen::Index>(data.starts[group] - offset);
    shares.assign(utilities.data() + first, utilities.data() + first + (data.starts[group + 1] - data.starts[group]));
    softmax(shares);
    if (wanted != derivatives::none) mean.setZero();
    for (auto const& [i, share] : shares | std::views::enumerate) {
      double const target = data.target[offset + first + i];
      if (target > 0) part.value += data.weight[group] * target * std::log(std::max(share, 1e-300));
      if (wanted == derivatives::none) continue;
      misses[first + i] = data.weight[group] * (target - share);
      mean += static_cast<float>(share) * x.row(first + i);
    }
    for (Eigen::Index i = 0; i < std::ssize(shares) && wanted != derivatives::none; ++i)
      spread.row(first + i) = static_cast<float>(std::sqrt(data.weight[group] * shares[i])) * (x.row(first + i) - mean);
  }
  if (wanted == derivatives::none) return part;
  if (is_rough) {
    part.gradient = (x.transpose() * misses.cast<float>()).cast<double>();
    Eigen::MatrixXf square(width, width);
    operand const factor{spread.data(), static_cast<std::size_t>(spread.rows()), data.x.columns};
    multiply(factor.transposed(), factor, square.data(), precision::single);
    part.information = square.cast<double>();
  } else {
    part.gradient = x.cast<double>().transpose().lazyProduct(misses);
    Eigen::MatrixXd const wide = spread.cast<double>();
    part.information = wide.transpose() * wide;
  }
  return part;
}

// Moves `weights` to the top of the quadratic around `centre`, less the ridge, and within the bounds.
void climb_quadratic(likelihood const& shape, std::span<double const> centre, std::span<weight_prior const> priors,
                     penalised_fit& fit) {
  auto const width = std::ssize(centre);
  Eigen::Map<Eigen::MatrixXd const> const information(shape.information.data(), width, width);
  Eigen::VectorXd slope = const_vector(shape.gradient.data(), width) -
                          information * (const_vector(fit.weights.data(), width) - const_vector(centre.data(), width));
  for (int sweep = 0; sweep < 300; ++sweep) {
    double gain = 0;
    for (Eigen::Index k = 0; k < width; ++k) {
      double const ridge = fit.ridges[priors[k].family], curve = information(k, k) + ridge;
      double step = (slope[k] - ridge * fit.weights[k]) / curve;
      if (priors[k].is_positive) step = std::max(step, -fit.weights[k]);
      if (step == 0) continue;
      fit.weights[k] += step;
      slope -= step * information.col(k);
      gain += curve * step * step;
    }
    if (gain < 1e-5) return;
  }
}

// MacKay's update: a family's ridge is its number of well-measured weights over their sum of squares.
void update_ridges(likelihood const& shape, std::span<weight_prior const> priors, penalised_fit& fit) {
  auto const width = std::ssize(priors);
  std::vector<Eigen::Index> free;
  for (Eigen::Index k = 0; k < width; ++k) {
    if (fit.weights[k] != 0) free.push_back(k);
  }
  Eigen::MatrixXd system = Eigen::Map<Eigen::MatrixXd const>(shape.information.data(), width, width)(free, free);
  for (auto const& [i, k] : free | std::views::enumerate) system(i, i) += fit.ridges[priors[k].family];
  Eigen::VectorXd const variances =
      system.llt().matrixL().solve(Eigen::MatrixXd::Identity(system.rows(), system.cols())).colwise().squaredNorm();
  std::vector<double> measured(fit.ridges.size()), squares(fit.ridges.size());
  for (auto const& [i, k] : free | std::views::enumerate) {
    measured[priors[k].family] += std::clamp(1 - fit.ridges[priors[k].family] * variances[i], 0.0, 1.0);
    squares[priors[k].family] += fit.weights[k] * fit.weights[k];
  }
  // As if one more weight of 0.2 had been seen, which keeps small surveys from extremes.
  for (std::size_t family = 1; family < fit.ridges.size(); ++family)
    fit.ridges[family] = (measured[family] + 1) / (squares[family] + 0.04);
}

}  // namespace

void softmax(std::span<double> utilities) {
  double const most = std::ranges::max(utilities);
  double sum = 0;
  for (auto& value : utilities) sum += value = std::exp(value - most);
  for (auto& value : utilities) value /= sum;
}

likelihood likelihood_at(grouped_rows const& data, std::span<double const> weights, derivatives wanted,
                         run_context const& context) {
  constexpr std::size_t together = 1024;
  std::vector<likelihood_part> parts(block_count(data.groups(), together));
  parallel_blocks(context, data.groups(), together, [&](std::size_t begin, std::size_t end) {
    parts[begin / together] = likelihood_of_groups(data, {weights.data(), std::ssize(weights)}, wanted, begin, end);
  });
  auto& sum = parts.at(0);
  for (auto const& part : parts | std::views::drop(1))
    sum.value += part.value, sum.gradient += part.gradient, sum.information += part.information;
  return {sum.value,
          {sum.gradient.begin(), sum.gradient.end()},
          {sum.information.data(), sum.information.data() + sum.information.size()}};
}

void fit_by_evidence(grouped_rows const& data, std::span<weight_prior const> priors, penalised_fit& fit,
                     run_context const& context) {
  if (fit.weights.empty()) {
    fit = {std::vector<double>(priors.size()),
           std::vector<double>(std::ranges::max(priors, {}, &weight_prior::family).family + 1, 10)};
    fit.ridges[0] = 0.3;
  }
  auto const penalty = [&](std::span<double const> weights) {
    double sum = 0;
    for (auto const& [weight, prior] : std::views::zip(weights, priors))
      sum += fit.ridges[prior.family] * weight * weight / 2;
    return sum;
  };
  for (int round = 0; round < 25; ++round) {
    auto const before = fit.weights;
    auto const shape = likelihood_at(data, before, derivatives::rough, context);
    climb_quadratic(shape, before, priors, fit);
    for (int pass = 0; pass < 2 && round > 0 && round < 5 && fit.ridges.size() > 1; ++pass) {
      update_ridges(shape, priors, fit);
      climb_quadratic(shape, before, priors, fit);
    }
    double gain = -1;
    for (int halving = 0; halving < 20 && !(gain >= -1e-2); ++halving) {
      if (halving > 0)
        std::ranges::transform(fit.weights, before, fit.weights.begin(),
                               [](double a, double b) { return (a + b) / 2; });
      gain = likelihood_at(data, fit.weights, derivatives::none, context).value - penalty(fit.weights) - shape.value +
             penalty(before);
    }
    if (gain < 0.3 && round > 0) return;
  }
}

}  // namespace tripcast::learn
