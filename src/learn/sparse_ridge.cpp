#include "learn/sparse_ridge.h"

#include <algorithm>
#include <cmath>

#include "core/statistics.h"
#include "learn/inverse.h"
#include "learn/product.h"

namespace tripcast::learn {
namespace {

constexpr int rounds = 4;
constexpr float clip = 1.5F;  // typical residuals

class ridge_solver {
 public:
  ridge_solver(std::span<sparse_row const> rows, input_matrix const& targets, std::span<float const> variances,
               std::vector<float> trust)
      : rows_(rows),
        targets_(targets),
        trust_(std::move(trust)),
        outputs_(targets.columns),
        place_(variances.size(), unused) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      auto const missing =
          std::count_if(targets.row(i), targets.row(i) + outputs_, [](float y) { return std::isnan(y); });
      if (2 * static_cast<std::size_t>(missing) > outputs_) continue;
      seen_.push_back(i);
      for (auto const [input, value] : rows[i]) {
        if (place_[input] == unused && variances[input] > 0) place_[input] = inputs_.size(), inputs_.push_back(input);
      }
    }
    invert(variances);
  }

  // Huber's estimate by pseudo-observations: a residual is clipped, or a gap filled by the fit, and the same system
  // is solved again.
  ridge_fit solve(std::span<float const> variances, std::size_t kept) {
    ridge_fit fit{{variances.size(), outputs_},
                  {rows_.size(), outputs_},
                  std::vector<float>(variances.size()),
                  std::vector<float>(variances.size())};
    input_matrix fitted(rows_.size(), outputs_), pseudo = fitted;
    std::vector<float> bound(outputs_, std::numeric_limits<float>::infinity());
    for (int round = 0; round < rounds && !inputs_.empty(); ++round) {
      if (round == 1 || round == 2) bound = typical_residuals(fitted, clip);
      for (auto const i : seen_) {
        for (std::size_t k = 0; k < outputs_; ++k) {
          pseudo.row(i)[k] =
              fitted.row(i)[k] + std::clamp(or_else(targets_.row(i)[k] - fitted.row(i)[k], 0.0F), -bound[k], bound[k]);
        }
      }
      solve_for(pseudo, fit.weights);
      std::ranges::fill(fitted.values, 0);
      for (auto const i : seen_) add_product(rows_[i], fit.weights.values, {fitted.row(i), outputs_});
    }
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      add_product(rows_[i], std::span(fit.weights.values).first(kept * outputs_), {fit.left_out.row(i), outputs_});
    }
    std::vector<double> noise(outputs_, 1e-12);
    double freedom = 1e-6;
    for (auto const i : seen_) {
      auto const [whole, of_kept] = leverage(i, kept);
      freedom += 1 - whole;
      for (std::size_t k = 0; k < outputs_; ++k) {
        float const residual = pseudo.row(i)[k] - fitted.row(i)[k];
        fit.left_out.row(i)[k] -= of_kept * residual / std::max(1 - whole, 1e-3F);
        noise[k] += residual * residual;
      }
    }
    for (std::size_t j = 0; j < inputs_.size(); ++j) {
      double size = 0;
      for (std::size_t k = 0; k < outputs_; ++k)
        size += std::pow(fit.weights.row(inputs_[j])[k], 2) * freedom / noise[k];
      fit.size[inputs_[j]] = static_cast<float>(size / static_cast<double>(outputs_));
      fit.certainty[inputs_[j]] = std::max(0.0F, 1 - inverse_.row(j)[j] / variances[inputs_[j]]);
    }
    return fit;
  }

  // Less for each row that is far from what the others and the priors allow, as under a heavy-tailed law.
  std::vector<float> trust_in_rows(std::size_t input_count) const {
    input_matrix weights(input_count, outputs_), fitted(rows_.size(), outputs_), filled = targets_;
    for (auto& y : filled.values) y = or_else(y, 0.0F);
    if (!inputs_.empty()) solve_for(filled, weights);
    for (auto const i : seen_) add_product(rows_[i], weights.values, {fitted.row(i), outputs_});
    auto const typical = typical_residuals(fitted, 1);
    auto trust = trust_;
    for (auto const i : seen_) {
      running_mean square;
      for (std::size_t k = 0; k < outputs_; ++k)
        square.add(std::pow((targets_.row(i)[k] - fitted.row(i)[k]) / (typical[k] + 1e-6F), 2));
      trust[i] =
          static_cast<float>(std::min(1.0, 3 * std::max(1 - leverage(i, 0).first, 1e-3F) / (square.value() + 1e-9)));
    }
    return trust;
  }

 private:
  static constexpr std::size_t unused = -1;

  void invert(std::span<float const> variances) {
    input_matrix system(inputs_.size(), inputs_.size());
    for (auto const i : seen_) {
      for_each_pair(rows_[i], [&](sparse_entry a, sparse_entry b) {
        system.row(place_[a.input])[place_[b.input]] += trust_[i] * a.value * b.value;
      });
    }
    for (std::size_t j = 0; j < system.rows; ++j)
      system.row(j)[j] += 1 / variances[inputs_[j]] + 1e-5F * system.row(j)[j];
    inverse_ = inverse_of(system);
  }

  void for_each_pair(sparse_row const& row, auto const& visit) const {
    for (auto const a : row) {
      if (place_[a.input] == unused) continue;
      for (auto const b : row) {
        if (place_[b.input] != unused) visit(a, b);
      }
    }
  }

  void solve_for(input_matrix const& y, input_matrix& weights) const {
    input_matrix sums(inputs_.size(), outputs_), solved = sums;
    for (auto const i : seen_) {
      for (auto const [input, value] : rows_[i]) {
        if (place_[input] == unused) continue;
        for (std::size_t k = 0; k < outputs_; ++k) sums.row(place_[input])[k] += trust_[i] * value * y.row(i)[k];
      }
    }
    multiply({inverse_.values.data(), sums.rows, sums.rows}, {sums.values.data(), sums.rows, outputs_},
             solved.values.data(), precision::single);
    for (std::size_t j = 0; j < inputs_.size(); ++j) std::copy_n(solved.row(j), outputs_, weights.row(inputs_[j]));
  }

  std::vector<float> typical_residuals(input_matrix const& fitted, float times) const {
    std::vector<float> bounds(outputs_), sizes;
    for (std::size_t k = 0; k < outputs_; ++k) {
      sizes.clear();
      for (std::size_t at = 0; at < seen_.size(); at += stride()) {
        float const residual = targets_.row(seen_[at])[k] - fitted.row(seen_[at])[k];
        if (!std::isnan(residual)) sizes.push_back(std::abs(residual));
      }
      bounds[k] = times * 1.48F * or_else(median(sizes), 0.0F);
    }
    return bounds;
  }

  // Some 150 rows are enough for a median. A stride of seven would meet only one weekday in daily rows.
  std::size_t stride() const {
    std::size_t const step = seen_.size() / 150 + 1;
    return step % 7 == 0 ? step + 1 : step;
  }

  std::pair<float, float> leverage(std::size_t row, std::size_t kept) const {
    float whole = 0, of_kept = 0;
    for_each_pair(rows_[row], [&](sparse_entry a, sparse_entry b) {
      float const term = trust_[row] * a.value * b.value * inverse_.row(place_[a.input])[place_[b.input]];
      whole += term;
      of_kept += a.input < kept ? term : 0;
    });
    return {whole, of_kept};
  }

  std::span<sparse_row const> rows_;
  input_matrix const& targets_;
  std::vector<float> trust_;  // by row
  std::size_t outputs_;
  // The rows with targets, their inputs, and each input's place among those.
  std::vector<std::size_t> seen_, inputs_, place_;
  input_matrix inverse_;
};

}  // namespace

ridge_fit fit_sparse_ridge(std::span<sparse_row const> rows, input_matrix const& targets,
                           std::span<float const> row_weights, std::span<float const> variances, std::size_t kept) {
  auto trust =
      ridge_solver(rows, targets, variances, std::vector<float>(rows.size(), 1)).trust_in_rows(variances.size());
  std::ranges::transform(trust, row_weights, trust.begin(), std::multiplies{});
  return ridge_solver(rows, targets, variances, std::move(trust)).solve(variances, kept);
}

void add_product(sparse_row const& row, std::span<float const> weights, std::span<float> outputs) {
  for (auto const [input, value] : row) {
    if (input * outputs.size() >= weights.size()) continue;
    float const* __restrict const own = &weights[input * outputs.size()];
    for (std::size_t k = 0; k < outputs.size(); ++k) outputs[k] += value * own[k];
  }
}

}  // namespace tripcast::learn
