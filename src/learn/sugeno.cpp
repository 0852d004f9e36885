#include "learn/sugeno.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <ranges>
#include <utility>

namespace tripcast::learn {
namespace {

struct fired_rule {
  std::size_t rule;
  double strength;
};

// The rules that fire, with strengths that add up to 1.
std::vector<fired_rule> fire(sugeno const& system, std::span<double const> x) {
  std::vector<fired_rule> fired{{0, 1}}, wider;
  for (auto const& [sets, value] : std::views::zip(system.sets, x)) {
    wider.clear();
    for (std::size_t i = 0; i < sets.size(); ++i) {
      double const grade = grade_in(system.shape, sets[i], value);
      for (std::size_t k = 0; k < fired.size() && grade > 1e-30; ++k)
        wider.emplace_back(fired[k].rule * sets.size() + i, fired[k].strength * grade);
    }
    fired.swap(wider);
  }
  double const sum = std::ranges::fold_left(fired | std::views::transform(&fired_rule::strength), 0.0, std::plus{});
  for (auto& one : fired) one.strength /= sum;
  return fired;
}

double conclusion(sugeno const& system, std::size_t rule, std::span<double const> x) {
  auto const own = std::span(system.rules).subspan(rule * (x.size() + 1), x.size() + 1);
  return std::inner_product(x.begin(), x.end(), own.begin(), own.back());
}

void fit_rules(sugeno& system, std::span<double const> x, std::span<double const> y) {
  constexpr double ridge = 1e-8;  // only so that rules with too few examples have an answer
  std::size_t const inputs = system.sets.size(), terms = inputs + 1;
  std::vector<std::vector<fired_rule>> fired;
  std::vector<Eigen::Index> place(system.rules.size() / terms, -1);  // of each rule that ever fires
  Eigen::Index size = 0;
  for (std::size_t i = 0; i < y.size(); ++i) {
    for (auto const& one : fired.emplace_back(fire(system, x.subspan(i * inputs, inputs)))) {
      if (place[one.rule] < 0) place[one.rule] = std::exchange(size, size + terms);
    }
  }
  Eigen::MatrixXd square = ridge * Eigen::MatrixXd::Identity(size, size);
  Eigen::VectorXd sums = Eigen::VectorXd::Zero(size);
  std::vector<std::pair<Eigen::Index, double>> row;
  for (std::size_t i = 0; i < y.size(); ++i) {
    row.clear();
    for (auto const& [rule, strength] : fired[i]) {
      for (std::size_t k = 0; k < terms; ++k)
        row.emplace_back(place[rule] + k, strength * (k < inputs ? x[i * inputs + k] : 1));
    }
    std::ranges::sort(row);
    for (auto a = row.begin(); a != row.end(); ++a) {
      sums[a->first] += a->second * y[i];
      for (auto b = a; b != row.end(); ++b) square(b->first, a->first) += a->second * b->second;
    }
  }
  Eigen::VectorXd const solved = square.ldlt().solve(sums);
  for (std::size_t k = 0; k < system.rules.size(); ++k)
    system.rules[k] = place[k / terms] >= 0 ? solved[place[k / terms] + static_cast<Eigen::Index>(k % terms)] : 0;
}

}  // namespace

double grade_in(set_shape shape, fuzzy_set const& set, double x, fuzzy_set* slopes) {
  auto const [a, b, c] = set;
  fuzzy_set by{};
  double grade = 0;
  if (shape == set_shape::gaussian) {
    double const z = (x - c) / a;
    grade = std::exp(-z * z / 2), by = {grade * z * z / a, 0, grade * z / a};
  } else if (shape == set_shape::bell) {
    double const z = std::abs((x - c) / a);
    grade = 1 / (1 + std::pow(z, 2 * b));
    if (double const both = 2 * grade * (1 - grade); z > 0)
      by = {both * b / a, -both * std::log(z), both * b / (x - c)};
  } else if (x > a && x <= b) {
    grade = (x - a) / (b - a), by = {(grade - 1) / (b - a), -grade / (b - a), 0};
  } else if (x > b && x < c) {
    grade = (c - x) / (c - b), by = {0, grade / (c - b), (1 - grade) / (c - b)};
  }
  if (slopes != nullptr) *slopes = by;
  return grade;
}

sugeno sugeno::on_grid(set_shape shape, std::size_t sets_each, std::size_t inputs, std::span<double const> x) {
  sugeno made{shape};
  std::size_t rule_count = 1;
  for (std::size_t input = 0; input < inputs; ++input, rule_count *= sets_each) {
    auto const [low, high] = std::ranges::minmax(x | std::views::drop(input) | std::views::stride(inputs));
    double const step = high > low ? (high - low) / static_cast<double>(sets_each - 1) : 1;
    auto& own = made.sets.emplace_back();
    for (std::size_t i = 0; i < sets_each; ++i) {  // neighbours cross at a grade of a half
      double const centre = low + static_cast<double>(i) * step;
      own.push_back(shape == set_shape::triangle ? fuzzy_set{centre - step, centre, centre + step}
                    : shape == set_shape::bell   ? fuzzy_set{step / 2, 2, centre}
                                                 : fuzzy_set{step / 2.3548, 0, centre});
    }
  }
  made.rules.resize(rule_count * (inputs + 1));
  return made;
}

double sugeno::predict(std::span<double const> x) const {
  double sum = 0;
  for (auto const& [rule, strength] : fire(*this, x)) sum += strength * conclusion(*this, rule, x);
  return sum;
}

double sugeno::error(std::span<double const> x, std::span<double const> y,
                     std::vector<std::vector<fuzzy_set>>& gradient) const {
  gradient.clear();
  for (auto const& own : sets) gradient.emplace_back(own.size());
  double sum = 0;
  for (std::size_t i = 0; i < y.size(); ++i) {
    auto const row = x.subspan(i * sets.size(), sets.size());
    double const output = predict(row), miss = output - y[i];
    sum += miss * miss;
    std::vector<std::vector<double>> pulls;  // by the logarithm of each set's grade
    pulls.reserve(sets.size());
    for (auto const& own : sets) pulls.emplace_back(own.size());
    for (auto [rule, strength] : fire(*this, row)) {
      double const pull = 2 * miss * strength * (conclusion(*this, rule, row) - output);
      for (auto& own : pulls | std::views::reverse) own[rule % own.size()] += pull, rule /= own.size();
    }
    for (std::size_t input = 0; input < sets.size(); ++input) {
      for (auto&& [set, pull, total] : std::views::zip(sets[input], pulls[input], gradient[input])) {
        fuzzy_set slopes{};
        double const grade = grade_in(shape, set, row[input], &slopes);
        for (std::size_t k = 0; k < slopes.size() && pull != 0; ++k) total.at(k) += pull * slopes.at(k) / grade;
      }
    }
  }
  return sum;
}

void sugeno::train(std::span<double const> x, std::span<double const> y, int epochs, run_context const& context) {
  auto best = *this;
  double least = std::numeric_limits<double>::infinity(), before = least, step = 0.01;
  std::string trend;
  std::vector<std::vector<fuzzy_set>> gradient;
  for (int epoch = 0; epoch < epochs; ++epoch) {
    context.progress("Hybrid learning", static_cast<double>(epoch) / epochs);
    fit_rules(*this, x, y);
    double const now = error(x, y, gradient);
    if (now < least) least = now, best = *this;
    // Jang's rule: longer steps after four falls, and shorter after two zigzags.
    if (epoch > 0) trend += now < before ? 'v' : '^';
    before = now;
    if (trend.ends_with("vvvv") || trend.ends_with("^v^v")) step *= trend.ends_with("vvvv") ? 1.1 : 0.9, trend.clear();
    double length = 0;
    for (auto const slope : gradient | std::views::join | std::views::join) length += slope * slope;
    if (!(length > 0)) break;
    for (auto&& [set, slopes] : std::views::zip(sets | std::views::join, gradient | std::views::join)) {
      for (std::size_t k = 0; k < set.size(); ++k) set.at(k) -= step * slopes.at(k) / std::sqrt(length);
      if (shape == set_shape::triangle) std::ranges::sort(set);
    }
  }
  *this = std::move(best);
}

}  // namespace tripcast::learn
