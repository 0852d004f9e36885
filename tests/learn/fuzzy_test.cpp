#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "core/random.h"
#include "learn/conditional_logit.h"
#include "learn/sugeno.h"

namespace tripcast::learn {
namespace {

TEST(sugeno, the_gradient_of_every_shape_agrees_with_finite_differences) {
  random_stream random(1);
  std::vector<double> x(120), y(60);
  for (auto* values : {&x, &y}) std::ranges::generate(*values, [&] { return random.normal(); });
  for (auto const shape : {set_shape::triangle, set_shape::bell, set_shape::gaussian}) {
    auto system = sugeno::on_grid(shape, 3, 2, x);
    for (auto& number : system.rules) number = random.normal();
    for (auto& number : system.sets | std::views::join | std::views::join) number += 0.05 * random.normal();
    std::vector<std::vector<fuzzy_set>> gradient, unused;
    system.error(x, y, gradient);
    for (auto&& [number, slope] : std::views::zip(system.sets | std::views::join | std::views::join,
                                                  gradient | std::views::join | std::views::join)) {
      number += 1e-6;
      double const above = system.error(x, y, unused);
      number -= 2e-6;
      EXPECT_NEAR(slope, (above - system.error(x, y, unused)) / 2e-6, 1e-4);
      number += 1e-6;
    }
  }
}

// Jang's check: x(t + 6) from four earlier values, with two bells on each.
TEST(sugeno, predicts_the_mackey_glass_series) {
  constexpr int steps = 100, delay = 17 * steps;
  std::vector<double> series(delay), x, y;
  for (series.push_back(1.2); series.size() < delay + 1200 * steps;) {
    double const old = series[series.size() - 1 - delay];
    series.push_back(series.back() + (0.2 * old / (1 + std::pow(old, 10)) - 0.1 * series.back()) / steps);
  }
  for (int time = 117; time < 1117; ++time) {
    for (int const lag : {18, 12, 6, 0}) x.push_back(series[delay + (time - lag) * steps]);
    y.push_back(series[delay + (time + 6) * steps]);
  }
  auto const index_after = [&](int epochs) {
    auto system = sugeno::on_grid(set_shape::bell, 2, 4, std::span(x).first(2000));
    system.train(std::span(x).first(2000), std::span(y).first(500), epochs, run_context());
    double errors = 0, sum = 0, squares = 0;
    for (std::size_t i = 500; i < 1000; ++i)
      errors += std::pow(system.predict(std::span(x).subspan(4 * i, 4)) - y[i], 2), sum += y[i], squares += y[i] * y[i];
    return std::sqrt(errors / (squares - sum * sum / 500));
  };
  EXPECT_LT(index_after(10), 0.0115);
  EXPECT_LT(index_after(500), 0.008);
}

TEST(conditional_logit, derivatives_agree_with_finite_differences) {
  constexpr std::size_t width = 20;
  random_stream random(2);
  grouped_rows data{{7, width}, {0, 2, 6, 7}, {1, 0, 0.5, 0, 0.25, 0.25, 1}, {1, 2, 3}};
  for (auto& value : data.x.values) value = static_cast<float>(random.normal());
  std::vector<double> weights(width, 0.1);
  run_context const context;
  for (auto const kind : {derivatives::rough, derivatives::exact}) {
    auto const here = likelihood_at(data, weights, kind, context);
    for (std::size_t k = 0; k < width; ++k) {
      auto moved = weights;
      moved[k] += 1e-6;
      auto const base = likelihood_at(data, weights, derivatives::exact, context),
                 there = likelihood_at(data, moved, derivatives::exact, context);
      EXPECT_NEAR(here.gradient[k], (there.value - base.value) / 1e-6, 1e-4);
      for (std::size_t j = 0; j < width; ++j)
        EXPECT_NEAR(here.information[k * width + j], (base.gradient[j] - there.gradient[j]) / 1e-6, 1e-4);
    }
  }
}

}  // namespace
}  // namespace tripcast::learn
