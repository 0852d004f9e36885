#include <gtest/gtest.h>

#include <cmath>

#include "learn/components.h"
#include "learn/inverse.h"
#include "learn/kmeans.h"
#include "learn/linear_regression.h"
#include "learn/softmax.h"
#include "learn/sparse_ridge.h"

namespace tripcast::learn {
namespace {

TEST(softmax, gradient_agrees_with_finite_differences) {
  random_stream random(1);
  std::vector<sparse_row> rows;
  std::vector<int> labels;
  for (std::uint32_t i = 0; i < 20; ++i)
    rows.push_back({{i % 3, 1}, {3, static_cast<float>(random.normal())}}),
        labels.push_back(static_cast<int>(random.below(3)));
  softmax_model model{3, std::vector<float>(12)};
  for (auto& weight : model.weights) weight = static_cast<float>(random.normal());
  std::vector<float> gradient, unused;
  model.loss(rows, labels, 0.5, gradient);
  for (std::size_t j = 0; j < gradient.size(); ++j) {
    auto above = model, below = model;
    above.weights[j] += 0.01F, below.weights[j] -= 0.01F;
    EXPECT_NEAR(gradient[j], (above.loss(rows, labels, 0.5, unused) - below.loss(rows, labels, 0.5, unused)) / 0.02,
                2e-3);
  }
}

TEST(inverse, times_its_matrix_is_the_identity) {
  random_stream random(3);
  for (std::size_t const size : {1, 31, 32, 70, 130}) {
    input_matrix square(size, size);
    for (std::size_t i = 0; i < size; ++i) {
      for (std::size_t j = 0; j < i; ++j) square.row(i)[j] = square.row(j)[i] = static_cast<float>(random.uniform());
      square.row(i)[i] = 10;
    }
    auto const inverse = inverse_of(square);
    for (std::size_t i = 0; i < size; ++i) {
      for (std::size_t j = 0; j < size; ++j) {
        double sum = 0;
        for (std::size_t k = 0; k < size; ++k) sum += square.row(i)[k] * inverse.row(k)[j];
        ASSERT_NEAR(sum, i == j ? 1 : 0, 1e-4) << size;
      }
    }
  }
}

TEST(sparse_ridge, ignores_outliers_and_predicts_a_row_as_a_refit_without_it_would) {
  random_stream random(2);
  std::vector<sparse_row> rows;
  input_matrix y(120, 1);
  for (std::uint32_t i = 0; i < y.rows; ++i) {
    rows.push_back({{i < 4 ? 3 : i % 3, 1}});
    y.values[i] = static_cast<float>(rows[i][0].input + random.uniform(-0.1, 0.1));
  }
  y.values[50] = 20, y.values[51] = std::nanf("");
  std::vector<float> const weights(y.rows, 1), variances(4, 1000);
  auto const fit = fit_sparse_ridge(rows, y, weights, variances, 4);
  for (std::size_t input = 0; input < 4; ++input) EXPECT_NEAR(fit.weights.values[input], input, 0.07);
  y.values[50] = 2;
  auto const clean = fit_sparse_ridge(rows, y, weights, variances, 4);
  y.values[0] = std::nanf("");
  EXPECT_NEAR(clean.left_out.values[0], fit_sparse_ridge(rows, y, weights, variances, 4).weights.values[3], 0.01);
}

TEST(linear_regression, absolute_error_shrugs_off_what_pulls_squared_error) {
  random_stream random(3);
  examples data{{3000, 2}};
  for (std::size_t i = 0; i < 3000; ++i) {
    data.x.row(i)[0] = 1, data.x.row(i)[1] = static_cast<float>(random.normal());
    data.y.push_back(2 - 3 * data.x.row(i)[1] + (i % 10 == 0 ? 10.0F : 0));
  }
  data.weight.assign(3000, 1);
  EXPECT_NEAR(fit_least_squares(data, 0)[0], 3, 0.05);
  auto const weights = fit_least_absolute(data, 0, 0.01F);
  EXPECT_NEAR(weights[0], 2, 0.02);
  EXPECT_NEAR(weights[1], -3, 0.02);
}

TEST(components, scores_keep_the_distances_of_low_rank_rows_and_their_clusters) {
  random_stream random(4);
  input_matrix x(200, 30);
  for (std::size_t i = 0; i < x.rows; ++i) {
    double const a = 10 * static_cast<double>(i % 3) + random.normal(), b = random.normal();
    for (std::size_t j = 0; j < x.columns; ++j) x.row(i)[j] = static_cast<float>(a * std::sin(j) + b * std::cos(j));
  }
  gram_matrix gram(x.rows);
  gram.add(x, run_context());
  auto const scores = principal_scores(gram, 5);
  EXPECT_EQ(scores.columns, 2);
  auto const found = find_clusters(scores, 3, random);
  for (std::size_t i = 3; i < x.rows; ++i) {
    EXPECT_NEAR(squared_distance(scores.row(i), scores.row(0), scores.columns),
                squared_distance(x.row(i), x.row(0), x.columns), 0.2);
    EXPECT_EQ(found.labels[i], found.labels[i % 3]);
  }
  EXPECT_EQ(found.centres.rows, 3);
}

}  // namespace
}  // namespace tripcast::learn
