#include <algorithm>
#include <cmath>
#include <set>

#include "eta/forecaster.h"
#include "learn/boosting.h"
#include "learn/linear_regression.h"

namespace tripcast::eta {
namespace {

using enum forecast_batch::input;
constexpr std::size_t linear_inputs = 21;
constexpr double many_runs = 2000;  // below this, more rows and larger trees add only time

// Errors grow about as the root of the time ahead.
float unit_of(float const* stop) { return 0.7F * std::sqrt(stop[usual] + 30); }

// With the links' own inputs added up from the vehicle on.
learn::input_matrix by_stop(forecast_batch const& batch) {
  auto x = batch.x;
  for (auto const& one : batch.forecasts) {
    for (auto row = one.first + 1; row < one.end; ++row) {
      for (std::size_t j = 0; j < forecast_batch::summed; ++j) x.row(row)[j] += x.row(row - 1)[j];
    }
  }
  return x;
}

// Seconds that may each add to the travel time in proportion.
std::array<float, linear_inputs> linear_terms(float const* stop) {
  float const ahead = stop[usual], reached = ahead / (ahead + 900), near = 900 * reached;
  return {unit_of(stop) / 10,
          stop[trip_excess],
          stop[last_route],
          stop[weighted_route],
          stop[weighted_any],
          stop[lasting_any],
          stop[flow_excess],
          stop[timetable_excess],
          ahead * stop[own_pace],
          near * stop[recent_pace],
          ahead * stop[vehicle_pace],
          ahead * stop[network_pace],
          stop[holding],
          reached * std::clamp(stop[delay_to_usual], -900.0F, 900.0F),
          reached * std::max(stop[slack], 0.0F),
          reached * std::min(stop[headway_route], 1500.0F) / 10,
          reached * 60,
          stop[stops_behind] == 0 ? reached * 60 : 0,
          stop[since],
          stop[delay_to_leader] * ahead / (ahead + 3000),
          stop[usual_delay_gain]};
}

// What the weights are drawn towards, which is all that a few hours of data can go by.
constexpr auto prior_weights = [] {
  std::array<float, linear_inputs> weights{};
  weights[1] = 0.3F;                // this trip on earlier days
  weights[4] = weights[5] = 0.15F;  // the vehicles ahead
  weights[10] = 0.5F;               // this vehicle's earlier trips
  weights[13] = 0.1F;               // the return to the usual delay
  weights[19] = 0.3F;               // bunching
  weights[20] = 0.15F;              // the delay that is usually gained on the way
  return weights;
}();

// A median regression on the whole remaining time, and boosted trees on what it leaves.
class auto_forecaster : public forecaster {
 public:
  // With no `validation`, it grows all its rounds.
  auto_forecaster(learn::examples training, learn::examples validation, double runs, int rounds,
                  run_context const& context) {
    learn::examples linear{{training.size(), linear_inputs}, training.y};
    for (std::size_t i = 0; i < training.size(); ++i) {
      std::ranges::copy(linear_terms(training.x.row(i)), linear.x.row(i));
      linear.offset.push_back(learn::dot(prior_weights, linear.x.row(i)));
      linear.weight.push_back(1 / std::sqrt(unit_of(training.x.row(i))));
    }
    // The forecasts of one run share their errors, so it is runs that count as evidence.
    weights_ = learn::fit_least_absolute(std::move(linear), 600 / runs, 10);
    std::ranges::transform(weights_, prior_weights, weights_.begin(), std::plus{});
    for (auto* data : {&training, &validation}) {
      for (std::size_t i = 0; i < data->size(); ++i)
        data->y[i] = (data->y[i] - add_linear(data->x.row(i))) / unit_of(data->x.row(i));
    }
    if (training.size() < 2000) return;
    // Huber's loss is nearly the absolute error here, and far quicker to boost.
    trees_ = learn::fit_boosting(training, validation,
                                 {.objective = "huber",
                                  .rate = 0.2,
                                  .most_rounds = rounds,
                                  .patience = 12,
                                  .leaves = runs < many_runs ? 31 : 63,
                                  .bins = 63,
                                  .least_leaf_rows = 300,
                                  .input_share = 0.4},
                                 context);
    // On few runs, trees mostly learn what happened to those runs.
    trees_.scale(static_cast<float>(runs / (runs + 150)));
  }

  // A saved model may use only the first inputs.
  explicit auto_forecaster(model_file const& file)
      : weights_(file.get<float>("linear")), trees_(learn::tree_ensemble::load(file, "trees", inputs)) {
    model_file::check(weights_.size() <= linear_inputs, "inputs");
  }

  int rounds() const { return static_cast<int>(trees_.trees.size()); }

  std::vector<float> travel(forecast_batch const& batch) const override {
    auto x = by_stop(batch);
    for (std::size_t i = 0; i < x.rows; ++i) add_linear(x.row(i));
    auto seconds = trees_.predict(x);
    for (std::size_t i = 0; i < x.rows; ++i)
      seconds[i] = x.row(i)[usual] + (x.row(i)[linear_excess] + seconds[i]) * unit_of(x.row(i));
    return seconds;
  }

  void save(model_file& file) const override {
    file.put("linear", weights_);
    trees_.save(file, "trees");
  }

 private:
  // Returns the regression's seconds.
  float add_linear(float* stop) const {
    float const seconds = learn::dot(weights_, linear_terms(stop).data());
    stop[linear_excess] = seconds / unit_of(stop);
    return seconds;
  }

  std::vector<float> weights_;
  learn::tree_ensemble trees_{learn::thresholds(inputs)};
};

}  // namespace

fitted_pair fit_auto(replayed const& data, run_context const& context) {
  std::set<std::size_t> runs;
  for (auto const& one : data.batch.forecasts) runs.insert(one.run);
  auto const run_count = static_cast<double>(runs.size());
  std::size_t const most_rows = run_count < many_runs ? 160'000 : 400'000;
  auto const x = by_stop(data.batch);
  std::size_t const stride = x.rows / most_rows + 1;
  learn::examples all{{0, inputs}};
  std::vector<int> is_held_out;
  for (std::size_t i = 0; i < data.batch.forecasts.size(); ++i) {
    auto const& one = data.batch.forecasts[i];
    for (auto row = one.first + i % stride; row < one.end; row += stride) {
      if (!(data.travel[row] > x.row(row)[since])) continue;
      all.x.values.insert(all.x.values.end(), x.row(row), x.row(row) + inputs);
      all.y.push_back(data.travel[row] - x.row(row)[usual]);
      all.weight.push_back(unit_of(x.row(row)) / 20);
      is_held_out.push_back(data.is_held_out[i]);
    }
  }
  all.x.rows = all.size();
  auto trial = std::make_unique<auto_forecaster>(learn::in_fold(all, is_held_out, 0),
                                                 learn::in_fold(all, is_held_out, 1), run_count, 150, context);
  auto final = std::make_unique<auto_forecaster>(std::move(all), learn::examples{{0, inputs}}, run_count,
                                                 std::max(60, trial->rounds()), context);
  return {std::move(trial), std::move(final)};
}

std::unique_ptr<forecaster> load_auto(model_file const& file) { return std::make_unique<auto_forecaster>(file); }

}  // namespace tripcast::eta
