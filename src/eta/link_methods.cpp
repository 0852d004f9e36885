#include <algorithm>
#include <cmath>

#include "core/parallel.h"
#include "eta/link_lstm.h"
#include "learn/boosting.h"
#include "learn/linear_regression.h"
#include "learn/network_training.h"

namespace tripcast::eta {
namespace {

constexpr float unit_seconds = 30;

// The study's methods: each gives every link's excess over its usual time, and these are added up.
class link_forecaster : public forecaster {
 public:
  link_forecaster(std::string method, replayed const& data, run_context const& context)
      : method_(std::move(method)), scales_(learn::standardiser::of(data.batch.x)) {
    scales_.mean.resize(forecast_batch::link_inputs), scales_.scale.resize(forecast_batch::link_inputs);
    if (method_ == "history") return;
    if (method_ == "lstm-base") {
      for (auto const input : forecast_batch::other_routes) scales_.scale[input] = 0;
    }
    if (method_.starts_with("lstm")) {
      lstm_ = train_lstm(data, standardised(data.batch), context);
      return;
    }
    auto const [training, validation] = link_examples(data, context);
    if (method_ == "linear") weights_ = learn::fit_least_squares(training, 1e-3);
    if (method_ == "lightgbm")
      trees_ = learn::fit_boosting(
          training, validation,
          {.rate = 0.1, .most_rounds = 150, .patience = 10, .leaves = 31, .bins = 63, .least_leaf_rows = 300}, context);
    if (method_ == "ann") {
      network_ = learn::fit_network(learn::dense_layers(training.x.columns, std::array{64U}), training, validation,
                                    {.steps = std::clamp<std::size_t>(training.size() / 64, 50, 4000)}, context);
    }
  }

  link_forecaster(std::string method, model_file const& file)
      : method_(std::move(method)),
        scales_{file.get<float>("input_means", forecast_batch::link_inputs),
                file.get<float>("input_scales", forecast_batch::link_inputs)} {
    if (method_ == "linear") weights_ = file.get<float>("linear", forecast_batch::link_inputs + 1);
    if (method_ == "lightgbm") trees_ = learn::tree_ensemble::load(file, "trees");
    if (method_ == "ann") network_ = learn::network::load(file, "network");
    if (!method_.starts_with("lstm")) return;
    lstm_ = {forecast_batch::link_inputs + 1, file.header.at("hidden")};
    lstm_.weights = file.get<float>("lstm", lstm_.weight_count());
  }

  void save(model_file& file) const override {
    file.put("input_means", scales_.mean);
    file.put("input_scales", scales_.scale);
    if (method_ == "linear") file.put("linear", weights_);
    if (method_ == "lightgbm") trees_.save(file, "trees");
    if (method_ == "ann") network_.save(file, "network");
    if (!method_.starts_with("lstm")) return;
    file.header["hidden"] = lstm_.hidden;
    file.put("lstm", lstm_.weights);
  }

  std::vector<float> travel(forecast_batch const& batch) const override {
    auto seconds = excess(batch);
    for (std::size_t row = 0; row < seconds.size(); ++row) seconds[row] += batch.x.row(row)[forecast_batch::usual];
    add_up_links(batch, seconds);
    return seconds;
  }

 private:
  // With a constant last.
  void standardise(float const* inputs, float* __restrict row) const {
    for (std::size_t j = 0; j < forecast_batch::link_inputs; ++j)
      row[j] = std::min(std::max((inputs[j] - scales_.mean[j]) * scales_.scale[j], -6.0F), 6.0F);
    row[forecast_batch::link_inputs] = 1;
  }

  learn::input_matrix standardised(forecast_batch const& batch) const {
    learn::input_matrix x(batch.x.rows, forecast_batch::link_inputs + 1);
    for (std::size_t i = 0; i < x.rows; ++i) standardise(batch.x.row(i), x.row(i));
    return x;
  }

  // For training, and the latest tenth for validation.
  std::array<learn::examples, 2> link_examples(replayed const& data, run_context const& context) const {
    auto const& inputs = data.batch.x;
    std::array<std::vector<std::size_t>, 2> rows;
    for (std::size_t row = 0; row < inputs.rows; ++row) {
      if (!std::isnan(data.took[row])) rows.at(10 * row > 9 * inputs.rows && inputs.rows > 100 ? 1 : 0).push_back(row);
    }
    auto const examples_of = [&](std::span<std::size_t const> own) {
      learn::examples part{{own.size(), forecast_batch::link_inputs + 1},
                           std::vector<float>(own.size()),
                           std::vector<float>(own.size(), 1)};
      parallel_blocks(context, own.size(), 4096, [&](std::size_t begin, std::size_t end) {
        for (auto i = begin; i < end; ++i) {
          float const usual = inputs.row(own[i])[forecast_batch::usual];
          standardise(inputs.row(own[i]), part.x.row(i));
          part.y[i] = std::min(data.took[own[i]] - usual, usual + 60) / unit_seconds;
        }
      });
      return part;
    };
    return {examples_of(rows[0]), examples_of(rows[1])};
  }

  std::vector<float> excess(forecast_batch const& batch) const {
    std::vector<float> seconds(batch.x.rows);
    if (method_ == "history") return seconds;
    auto const x = standardised(batch);
    if (method_.starts_with("lstm")) return lstm_excess(lstm_, batch, x);
    if (method_ == "ann") seconds = network_.predict(x);
    if (method_ == "lightgbm") seconds = trees_.predict(x);
    for (std::size_t row = 0; row < x.rows; ++row)
      seconds[row] = unit_seconds * (seconds[row] + learn::dot(weights_, x.row(row)));
    return seconds;
  }

  std::string method_;
  learn::standardiser scales_;
  std::vector<float> weights_;
  learn::tree_ensemble trees_;
  learn::network network_;
  learn::lstm lstm_;
};

class timetable_forecaster : public forecaster {
 public:
  std::vector<float> travel(forecast_batch const& batch) const override {
    using enum forecast_batch::input;
    std::vector<float> seconds(batch.x.rows);
    for (std::size_t row = 0; row < seconds.size(); ++row)
      seconds[row] =
          batch.x.row(row)[usual] + std::lerp(batch.x.row(row)[lasting_any], batch.x.row(row)[weighted_any], 0.3F);
    add_up_links(batch, seconds);
    return seconds;
  }
  void save(model_file&) const override { expect(false, "a fitted model to save"); }
};

}  // namespace

std::unique_ptr<forecaster> timetable_method() { return std::make_unique<timetable_forecaster>(); }

void add_up_links(forecast_batch const& batch, std::vector<float>& seconds) {
  for (auto const& one : batch.forecasts) {
    float sum = 0;
    for (auto row = one.first; row < one.end; ++row) seconds[row] = sum += std::max(seconds[row], 0.0F);
  }
}

std::unique_ptr<forecaster> fit_link_method(std::string const& method, replayed const& data,
                                            run_context const& context) {
  return std::make_unique<link_forecaster>(method, data, context);
}

std::unique_ptr<forecaster> load_link_method(std::string const& method, model_file const& file) {
  return std::make_unique<link_forecaster>(method, file);
}

}  // namespace tripcast::eta
