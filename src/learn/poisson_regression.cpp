#include "learn/poisson_regression.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>

#include "core/parallel.h"
#include "learn/kernels.h"
#include "learn/product.h"

namespace tripcast::learn {
namespace {

constexpr std::size_t block = 1024, blocks_per_task = 16;

// The penalised negative log likelihood and its derivatives. The intercept is the last parameter.
struct objective {
  double loss = 0;
  Eigen::VectorXd gradient;
  Eigen::MatrixXd hessian;

  explicit objective(Eigen::Index size)
      : gradient(Eigen::VectorXd::Zero(size)), hessian(Eigen::MatrixXd::Zero(size, size)) {}
};

void add_block(examples const& data, std::size_t begin, std::size_t end, Eigen::VectorXf const& weights,
               objective& sum) {
  using row_major = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  auto const rows = static_cast<Eigen::Index>(end - begin), width = static_cast<Eigen::Index>(data.x.columns);
  Eigen::Map<row_major const> const x(data.x.row(begin), rows, width);
  Eigen::Map<Eigen::ArrayXf const> const y(&data.y[begin], rows), weight(&data.weight[begin], rows);
  Eigen::ArrayXf log_mean = (x * weights.head(width)).array() + weights[width];
  if (!data.offset.empty()) log_mean += Eigen::Map<Eigen::ArrayXf const>(&data.offset[begin], rows);
  Eigen::ArrayXf mean = log_mean;
  exp_in_place({mean.data(), end - begin});
  sum.loss += (weight * (mean - y * log_mean)).cast<double>().sum();
  Eigen::VectorXf const residual = weight * (mean - y), root = (weight * mean).sqrt();
  sum.gradient.head(width) += (x.transpose() * residual).cast<double>();
  sum.gradient[width] += residual.cast<double>().sum();

  row_major scaled(rows, width + 1), square(width + 1, width + 1);
  scaled.leftCols(width) = root.asDiagonal() * x;
  scaled.col(width) = root;
  operand const factor{scaled.data(), end - begin, data.x.columns + 1};
  multiply(factor.transposed(), factor, square.data(), precision::single);
  sum.hessian += square.cast<double>();
}

objective evaluate(examples const& data, Eigen::VectorXd const& weights, double penalty, run_context const& context) {
  Eigen::VectorXf const rounded = weights.cast<float>();
  std::vector parts(block_count(data.size(), block * blocks_per_task), objective(weights.size()));
  parallel_blocks(context, data.size(), block * blocks_per_task, [&](std::size_t begin, std::size_t end) {
    auto& part = parts[begin / (block * blocks_per_task)];
    for (; begin < end; begin += block) add_block(data, begin, std::min(end, begin + block), rounded, part);
  });
  objective total(weights.size());
  for (auto const& part : parts) {
    total.loss += part.loss;
    total.gradient += part.gradient;
    total.hessian += part.hessian;
  }
  auto const slopes = weights.size() - 1;
  total.loss += penalty * weights.head(slopes).squaredNorm() / 2;
  total.gradient.head(slopes) += penalty * weights.head(slopes);
  total.hessian.diagonal().head(slopes).array() += penalty;
  return total;
}

std::vector<linear_model::term> ranges_of(input_matrix const& x) {
  std::vector<linear_model::term> terms;
  terms.reserve(x.columns);
  for (std::size_t j = 0; j < x.columns; ++j) terms.push_back({0, x.row(0)[j], x.row(0)[j]});
  for (std::size_t i = 0; i < x.rows; ++i) {
    for (std::size_t j = 0; j < x.columns; ++j) {
      terms[j].low = std::min(terms[j].low, x.row(i)[j]);
      terms[j].high = std::max(terms[j].high, x.row(i)[j]);
    }
  }
  for (auto& term : terms) {
    float const margin = 0.15F * (term.high - term.low);
    term = {0, term.low - margin, term.high + margin};
  }
  return terms;
}

}  // namespace

linear_model fit_poisson(examples data, double ridge, run_context const& context) {
  linear_model model{0, ranges_of(data.x)};
  auto const standard = standardiser::of(data.x);
  standard.apply(data.x);
  double total = 1e-30, exposure = 1e-30;
  for (std::size_t i = 0; i < data.size(); ++i) {
    total += data.weight[i] * data.y[i];
    exposure += data.weight[i] * (data.offset.empty() ? 1 : std::exp(data.offset[i]));
  }
  auto const width = static_cast<Eigen::Index>(data.x.columns);
  Eigen::VectorXd weights = Eigen::VectorXd::Zero(width + 1);
  weights[width] = std::log(total / exposure);

  auto current = evaluate(data, weights, ridge * total, context);
  for (int evaluations = 0; evaluations < 100;) {
    Eigen::VectorXd step = current.hessian.ldlt().solve(current.gradient);
    if (!(step.dot(current.gradient) > 1e-6 * total)) break;
    for (; ++evaluations < 100; step /= 2) {
      auto trial = evaluate(data, weights - step, ridge * total, context);
      if (!(trial.loss <= current.loss + 1e-7 * total)) continue;
      weights -= step;
      current = std::move(trial);
      break;
    }
  }
  double intercept = weights[width];
  for (Eigen::Index j = 0; j < width; ++j) {
    model.terms[j].weight = static_cast<float>(weights[j] * standard.scale[j]);
    intercept -= static_cast<double>(model.terms[j].weight) * standard.mean[j];
  }
  model.intercept = static_cast<float>(intercept);
  return model;
}

void linear_model::save(model_file& file, std::string const& name) const {
  file.header[name]["intercept"] = intercept;
  file.put(name + ".terms", terms);
}

linear_model linear_model::load(model_file const& file, std::string const& name) {
  return {file.header.at(name).at("intercept"), file.get<term>(name + ".terms")};
}

}  // namespace tripcast::learn
