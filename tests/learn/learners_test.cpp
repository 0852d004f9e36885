#include <gmock/gmock.h>

#include <cmath>
#include <utility>

#include "learn/boosting.h"
#include "learn/forest.h"
#include "learn/neighbours.h"
#include "learn/network.h"
#include "learn/poisson_regression.h"

namespace tripcast::learn {
namespace {

// Counts whose log mean is 1 + 0.8 x0 - 0.5 x1.
examples counts(std::size_t rows, std::size_t columns, std::uint64_t seed) {
  random_stream random(seed);
  examples data{{rows, columns}, {}, std::vector<float>(rows, 1)};
  for (auto& value : data.x.values) value = static_cast<float>(random.normal());
  for (std::size_t i = 0; i < rows; ++i)
    data.y.push_back(static_cast<float>(random.poisson(std::exp(1 + 0.8 * data.x.row(i)[0] - 0.5 * data.x.row(i)[1]))));
  return data;
}

TEST(learners, poisson_regression_finds_the_true_weights) {
  auto const model = fit_poisson(counts(20'000, 3, 1), 1e-6, run_context());
  EXPECT_NEAR(model.intercept, 1, 0.02);
  EXPECT_NEAR(model.terms[0].weight, 0.8, 0.02);
  EXPECT_NEAR(model.terms[1].weight, -0.5, 0.02);
  EXPECT_NEAR(model.terms[2].weight, 0, 0.02);
}

TEST(learners, our_trees_predict_what_lightgbm_does) {
  auto const validation = counts(300, 4, 2);
  for (int const leaves : {15, 300}) {  // tested whole, and walked
    std::vector<double> theirs;
    auto const trees =
        fit_boosting(counts(4000, 4, 1), validation, {.most_rounds = 20, .leaves = leaves, .least_leaf_rows = 5},
                     run_context(), &theirs);
    EXPECT_THAT(trees.predict(validation.x),
                testing::Pointwise(testing::FloatNear(1e-4F), std::vector<float>(theirs.begin(), theirs.end())));
  }
}

TEST(learners, a_forest_separates_classes) {
  auto data = counts(500, 2, 1);
  for (std::size_t i = 0; i < data.size(); ++i) data.y[i] = data.x.row(i)[0] > 0 ? 1 : 0;
  input_matrix x(2, 2);
  x.values = {-1, 0, 1, 0};
  auto const shares = fit_forest(data, {.trees = 20, .input_share = 1, .classes = 2}, run_context()).predict(x);
  EXPECT_THAT(shares, testing::Pointwise(testing::FloatNear(0.01F), std::vector<float>{1, 0, 0, 1}));
}

TEST(learners, a_forest_tells_apart_more_classes_than_a_word_has_bits) {
  constexpr std::size_t classes = 70, rows = 20 * classes;
  examples data{{rows, 1}, {}, std::vector<float>(rows, 1)};
  for (std::size_t i = 0; i < rows; ++i) data.y.push_back(static_cast<float>(i % classes));
  data.x.values = data.y;
  auto const shares =
      fit_forest(data, {.trees = 3, .least_leaf_rows = 1, .classes = classes}, run_context()).predict(data.x);
  for (std::size_t k = 0; k < classes; ++k) EXPECT_NEAR(shares[k * classes + k], 1, 1e-5);
}

TEST(learners, the_neighbour_index_agrees_with_brute_force) {
  auto const points = counts(2000, 6, 1).x, queries = counts(40, 6, 2).x;
  neighbour_index const index(points, run_context());
  for (std::size_t q = 0; q < queries.rows; ++q) {
    std::vector<neighbour> slow, fast;
    for (std::uint32_t i = 0; i < points.rows; ++i) {
      float sum = 0;
      for (std::size_t j = 0; j < 6; ++j) sum += std::pow(points.row(i)[j] - queries.row(q)[j], 2.0F);
      slow.push_back({sum, i});
    }
    std::ranges::partial_sort(slow, slow.begin() + 5);
    index.find({queries.row(q), 6}, 5, false, fast);
    for (std::size_t k = 0; k < 5; ++k) EXPECT_EQ(fast.at(k).row, slow[k].row);
  }
}

TEST(learners, gradients_agree_with_finite_differences) {
  auto net = network::random(dense_layers(10, std::vector<std::uint32_t>{9, 4}, convolution_layers(2, 5, 3)),
                             random_stream(3));
  auto const x = counts(3, 10, 1).x;
  std::vector<float> const by_output{1, -2, 0.5};
  network_pass pass(net, precision::single);
  auto const loss = [&] {
    auto const outputs = pass.forward(x.values.data(), 3);
    return by_output[0] * outputs[0] + by_output[1] * outputs[1] + by_output[2] * outputs[2];
  };
  std::vector<float> gradient(net.weights.size());
  float const here = loss();
  pass.backward(by_output, gradient);
  EXPECT_GT(std::ranges::max(std::span(gradient).first(21)), 2e-3);  // it reaches the first layer
  for (std::size_t i = 0; i < gradient.size(); ++i) {
    constexpr float step = 1e-3F;
    float const weight = std::exchange(net.weights[i], net.weights[i] + step), above = loss();
    net.weights[i] = weight - step;
    // The loss is piecewise linear, so a kink may spoil one side but the other is exact.
    EXPECT_LT(std::min(std::abs(gradient[i] - (above - here) / step), std::abs(gradient[i] - (here - loss()) / step)),
              3e-4)
        << i;
    net.weights[i] = weight;
  }
}

TEST(learners, products_agree_with_a_plain_loop_at_both_precisions) {
  auto const a = counts(70, 64, 1).x, b = counts(70, 66, 2).x;
  for (auto const wanted : {precision::single, precision::fastest}) {
    input_matrix product(64, 66);
    multiply(operand{a.values.data(), 70, 64}.transposed(), {b.values.data(), 70, 66}, product.row(0), wanted);
    for (std::size_t cell = 0; cell < product.values.size(); cell += 7) {
      double sum = 0;
      for (std::size_t k = 0; k < 70; ++k) sum += a.row(k)[cell / 66] * b.row(k)[cell % 66];
      EXPECT_NEAR(product.values[cell], sum, wanted == precision::fastest && has_native_bfloat16() ? 0.2 : 1e-4);
    }
  }
}

}  // namespace
}  // namespace tripcast::learn
