#include "choice/logit.h"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>

#include "core/random.h"
#include "core/statistics.h"
#include "core/text.h"

namespace tripcast::choice {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

double term_value(survey const& cases, std::size_t row, std::size_t term) {
  auto const attributes = cases.terms.attributes.size();
  return term < attributes                                               ? cases.value(row, term)
         : cases.is_named(row, cases.terms.constants[term - attributes]) ? 1
                                                                         : 0;
}

// Each term as its difference from the case's first row, over its deviation, which goes in `scales`.
learn::grouped_rows scaled_design(survey const& cases, VectorXd& scales) {
  auto data = cases.grouped(scales.size());
  for (std::size_t one = 0; one < cases.cases(); ++one) {
    for (auto const row : cases.rows_of(one) | std::views::drop(1)) {
      for (std::size_t k = 0; k < data.x.columns; ++k)
        data.x.row(row)[k] = static_cast<float>(term_value(cases, row, k) - term_value(cases, cases.starts[one], k));
    }
  }
  Eigen::Map<Eigen::MatrixXf> x(data.x.values.data(), scales.size(), static_cast<Eigen::Index>(cases.rows()));
  scales = (x.cast<double>().rowwise().squaredNorm() / cases.rows()).cwiseSqrt();
  scales =
      scales.unaryExpr([](double scale) { return scale > 0 ? std::exp2(std::round(std::log2(scale))) : 1; });  // exact
  x.array().colwise() /= scales.cast<float>().array();
  return data;
}

// The terms that span the directions in which the likelihood is flatter than `least`.
std::vector<std::string> flat_terms(MatrixXd const& information, double least, std::span<std::string const> terms) {
  Eigen::SelfAdjointEigenSolver<MatrixXd> const solver(information);
  auto const flat = (solver.eigenvalues().array() < least).count();
  std::vector<std::string> found;
  for (auto const& [k, term] : terms | std::views::enumerate) {
    if (solver.eigenvectors().row(k).head(flat).norm() > 0.05) found.push_back(in_quotes(term));
  }
  return found;
}

// The sums of squares of the cases' scores, each apart and then added up by person.
std::pair<MatrixXd, MatrixXd> score_squares(survey const& cases, learn::grouped_rows const& data,
                                            std::span<double const> shares) {
  auto const width = static_cast<Eigen::Index>(data.x.columns);
  MatrixXd scores = MatrixXd::Zero(width, static_cast<Eigen::Index>(cases.cases())),
           by_person = MatrixXd::Zero(width, std::ranges::max(cases.person) + 1);
  for (Eigen::Index one = 0; one < scores.cols(); ++one) {
    for (auto const row : cases.rows_of(one))
      scores.col(one) += cases.weight[one] * (cases.share[row] - shares[row]) *
                         Eigen::VectorXf::Map(data.x.row(row), width).cast<double>();
    by_person.col(cases.person[one]) += scores.col(one);
  }
  return {scores * scores.transpose(), by_person * by_person.transpose()};
}

}  // namespace

logit logit::fit(survey const& cases, double ridge, run_context const& context) {
  logit made;
  made.terms = cases.terms.attributes;
  for (auto const& name : cases.terms.constants) made.terms.push_back("asc_" + name);
  auto const width = std::ssize(made.terms);
  VectorXd scales(width), weights = VectorXd::Zero(width);
  auto const data = scaled_design(cases, scales);
  auto const likelihood_at = [&](VectorXd const& at, learn::derivatives wanted) {
    return learn::likelihood_at(data, {at.data(), made.terms.size()}, wanted, context);
  };
  MatrixXd information;
  bool has_converged = false;
  for (int round = 0; round < 100 && !has_converged; ++round) {
    auto const shape = likelihood_at(weights, learn::derivatives::exact);
    information = MatrixXd::Map(shape.information.data(), width, width) + ridge * MatrixXd::Identity(width, width);
    made.log_likelihood = shape.value;
    if (round == 0) made.null_log_likelihood = shape.value;
    if (auto const flat = flat_terms(information, round == 0 ? 1e-9 * information.trace() + 1e-12 : 1e-6, made.terms);
        ridge == 0 && !flat.empty()) {
      throw round == 0 ? input_error("", "the choices cannot identify " + listed(flat),
                                     "A term must differ between a case's alternatives, and not follow from the "
                                     "others. Leave one out; one alternative needs no constant.")
                       : input_error("",
                                     "the choices are separated: some follow without exception from " + listed(flat) +
                                         ", so the estimate grows without end",
                                     "Leave it out, add cases, or use --method anfis.");
    }
    VectorXd const gradient = VectorXd::Map(shape.gradient.data(), width) - ridge * weights;
    VectorXd step = information.ldlt().solve(gradient);
    has_converged = step.lpNorm<Eigen::Infinity>() < 1e-7;
    auto const loses = [&] {
      return !(likelihood_at(weights + step, learn::derivatives::none).value -
                   ridge * (weights + step).squaredNorm() / 2 >=
               shape.value - ridge * weights.squaredNorm() / 2);
    };
    while (gradient.dot(step) > 1e-3 && loses()) step /= 2;
    weights += step;
  }
  if (!has_converged)
    throw input_error("", "the logit did not converge in 100 steps",
                      "Look for extreme values of the attributes, or use --method anfis.");
  made.estimates.assign_range(VectorXd(weights.cwiseQuotient(scales)));
  MatrixXd const bread =
      scales.cwiseInverse().asDiagonal() * information.ldlt().solve(MatrixXd::Identity(width, width));
  auto const [apart, together] = score_squares(cases, data, shares_from(cases, made.utilities(cases)));
  auto const sandwich = [&](MatrixXd const& filling) {
    MatrixXd const covariance = bread * filling * bread.transpose();
    return std::vector(covariance.data(), covariance.data() + covariance.size());
  };
  made.classical = sandwich(information), made.robust = sandwich(apart), made.clustered = sandwich(together);
  return made;
}

json logit::save(model_file&, std::string const&) const {
  return {{"form", "logit"}, {"terms", terms}, {"estimates", estimates}, {"clustered", clustered}};
}

logit logit::load(json const& entry) {
  logit made;
  entry.at("terms").get_to(made.terms), entry.at("estimates").get_to(made.estimates),
      entry.at("clustered").get_to(made.clustered);
  return made;
}

std::vector<double> logit::utilities_at(survey const& cases, std::span<double const> weights) {
  std::vector<double> sums(cases.rows());
  for (std::size_t row = 0; row < sums.size(); ++row) {
    for (std::size_t k = 0; k < weights.size(); ++k) sums[row] += weights[k] * term_value(cases, row, k);
  }
  return sums;
}

std::vector<double> logit::drawn_error(std::uint64_t seed) const {
  auto const width = std::ssize(terms);
  Eigen::SelfAdjointEigenSolver<MatrixXd> const solver(MatrixXd::Map(clustered.data(), width, width));
  random_stream random(seed);
  VectorXd spread = solver.eigenvalues().cwiseMax(0).cwiseSqrt();
  for (auto& one : spread) one *= random.normal();
  return {std::from_range, VectorXd(solver.eigenvectors() * spread)};
}

std::pair<double, double> logit::ratio(std::size_t above, std::size_t below) const {
  double const value = estimates[above] / estimates[below];
  auto const at = [&](std::size_t a, std::size_t b) { return clustered[a * terms.size() + b]; };
  return {value, std::sqrt(at(above, above) - 2 * value * at(above, below) + value * value * at(below, below)) /
                     std::abs(estimates[below])};
}

double logit::elasticity(survey const& cases, id_index alternative, std::size_t attribute,
                         std::span<double const> shares) const {
  running_mean mean;
  for (std::size_t one = 0; one < cases.cases(); ++one) {
    for (auto const row : cases.rows_of(one)) {
      if (cases.alternative[row] == alternative)
        mean.add(estimates[attribute] * cases.value(row, attribute) * (1 - shares[row]),
                 cases.weight[one] * shares[row]);
    }
  }
  return mean.value();
}

}  // namespace tripcast::choice
