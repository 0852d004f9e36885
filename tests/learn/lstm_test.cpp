#include "learn/lstm.h"

#include <gtest/gtest.h>

#include <cmath>
#include <numeric>

namespace tripcast::learn {
namespace {

constexpr std::size_t inputs = 3, hidden = 19, steps = 5, sequences = 2;

// The textbook equations, one number at a time.
std::vector<double> plain_outputs(std::vector<double> const& weights, std::vector<float> const& x) {
  std::vector<double> outputs(steps * sequences);
  double const* const head = &weights[(inputs + hidden + 1) * 4 * hidden];
  for (std::size_t i = 0; i < sequences; ++i) {
    std::vector<double> state(hidden), cell(hidden);
    for (std::size_t step = 0; step < steps; ++step) {
      std::vector<double> joined(&x[(step * sequences + i) * inputs], &x[(step * sequences + i) * inputs] + inputs);
      joined.insert(joined.end(), state.begin(), state.end());
      joined.push_back(1);
      for (std::size_t k = 0; k < hidden; ++k) {
        std::array<double, 4> sums{};
        for (std::size_t j = 0; j < 4 * joined.size(); ++j) sums.at(j % 4) += joined[j / 4] * weights[j * hidden + k];
        cell[k] = cell[k] / (1 + std::exp(-sums[1])) + std::tanh(sums[3]) / (1 + std::exp(-sums[0]));
        state[k] = std::tanh(cell[k]) / (1 + std::exp(-sums[2]));
      }
      outputs[step * sequences + i] = std::inner_product(state.begin(), state.end(), head, head[hidden]);
    }
  }
  return outputs;
}

TEST(lstm, agrees_with_the_equations_and_with_finite_differences) {
  random_stream random(1);
  auto const net = lstm::random(inputs, hidden, random);
  std::vector<float> x(steps * sequences * inputs), slopes(steps * sequences), gradient(net.weights.size());
  for (auto* values : {&x, &slopes}) std::ranges::generate(*values, [&] { return random.normal(); });
  slopes[3] = slopes.back() = 0;  // masked
  std::vector<double> weights(net.weights.begin(), net.weights.end());
  auto const expected = plain_outputs(weights, x);
  lstm_pass pass(net, precision::single);
  for (bool const remembers : {false, true}) {
    auto const outputs = pass.forward(x.data(), steps, sequences, remembers);
    for (std::size_t i = 0; i < expected.size(); ++i) EXPECT_NEAR(outputs[i], expected[i], 1e-5);
  }
  pass.backward(slopes, gradient);
  double const loss = std::inner_product(expected.begin(), expected.end(), slopes.begin(), 0.0);
  for (std::size_t j = weights.size() - 1; j < weights.size(); j -= 7) {
    weights[j] += 1e-6;
    auto const moved = plain_outputs(weights, x);
    EXPECT_NEAR(gradient[j], (std::inner_product(moved.begin(), moved.end(), slopes.begin(), 0.0) - loss) / 1e-6, 1e-4)
        << j;
    weights[j] -= 1e-6;
  }
}

TEST(product, one_row_agrees_with_many) {
  constexpr std::size_t rows = 9, columns = 300;
  random_stream random(2);
  std::vector<float> a(2 * rows), b(rows * columns), one(columns), both(2 * columns);
  for (auto* values : {&a, &b}) std::ranges::generate(*values, [&] { return random.normal(); });
  multiply({a.data(), 1, rows}, {b.data(), rows, columns}, one.data(), precision::single);
  multiply({a.data(), 2, rows}, {b.data(), rows, columns}, both.data(), precision::single);
  for (std::size_t j = 0; j < columns; ++j) EXPECT_NEAR(one[j], both[j], 1e-4);
}

}  // namespace
}  // namespace tripcast::learn
