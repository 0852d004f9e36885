#include <algorithm>
#include <cmath>
#include <format>

#include "core/parallel.h"
#include "core/random.h"
#include "learn/boosting.h"
#include "learn/poisson_regression.h"
#include "metro/pair_inputs.h"

namespace tripcast::metro {
namespace {

constexpr std::size_t most_training_days = 35;

// A Poisson regression on the ratios corrects the usual trips, and boosted trees correct what it leaves.
struct correction {
  learn::linear_model linear;
  learn::tree_ensemble trees{learn::thresholds(pair_inputs::count)};

  float linear_logarithm(float const* inputs) const {
    float sum = inputs[pair_inputs::ratios] + linear.intercept;
    for (std::size_t j = 0; j < linear.terms.size(); ++j) sum += linear.terms[j](inputs[j]);
    return sum;
  }

  static correction fit(learn::examples data, run_context const& context) {
    if (data.size() < 2000) return {};  // the usual trips stand as they are
    auto ratios = data;
    for (std::size_t i = 0; i < data.size(); ++i) {
      // The clock does not act in proportion, so it is left to the trees.
      ratios.x.row(i)[pair_inputs::hour_column] = ratios.x.row(i)[pair_inputs::weekday_column] = 0;
      ratios.offset.push_back(data.x.row(i)[pair_inputs::ratios]);
    }
    correction fitted{learn::fit_poisson(std::move(ratios), 1, context)};
    for (std::size_t i = 0; i < data.size(); ++i) data.offset.push_back(fitted.linear_logarithm(data.x.row(i)));
    fitted.trees = learn::fit_boosting(data, {},
                                       {.objective = "poisson",
                                        .rate = 0.2,
                                        .most_rounds = 90,
                                        .leaves = 63,
                                        .bins = 63,
                                        .least_leaf_rows = 60,
                                        .input_share = 0.5,
                                        .ridge = 3000},
                                       context);
    fitted.trees.scale(0.8F);  // later days repeat only part of what they find
    return fitted;
  }
};

// Large pairs make most of the error, so they are drawn more often. The chance depends on inputs alone and biases
// nothing.
void add_examples(observed const& known, pair_inputs const& inputs, std::int64_t slot, double rows_per_trip,
                  random_stream random, learn::examples& data) {
  std::size_t const stations = known.stations();
  trip_square truth(stations * stations);
  for (auto const one : known.at(slot)) truth[one.origin * stations + one.destination] = one.trips;
  std::vector<std::uint32_t> pairs;
  for (std::uint32_t pair = 0; pair < truth.size(); ++pair) {
    if (inputs.usual(pair) == 0 || random.uniform() > rows_per_trip * (inputs.usual(pair) + 0.3)) continue;
    pairs.push_back(pair);
    data.y.push_back(truth[pair]);
    data.weight.push_back(std::pow(inputs.usual(pair) + 1, -0.3F));  // they vary by more than counting noise
  }
  std::ranges::copy(inputs.of(pairs).values, std::back_inserter(data.x.values));
  data.x.rows = data.size();
}

class auto_forecaster : public forecaster {
 public:
  auto_forecaster(observed const& known, std::int64_t end) {
    auto const& horizons = known.settings.horizons;
    auto const first =
        std::max<std::int64_t>(known.first_slot(), end - most_training_days * known.settings.clock.slots_per_day);
    double trips = 1;
    for (auto slot = first; slot < end; ++slot) {
      for (auto const one : known.at(slot)) trips += one.trips;
      trips += 0.3 * static_cast<double>(known.stations() * known.stations());
    }
    // In a large network a few slots already hold enough examples.
    double const slot_share =
        std::min(1.0, 3e7 / static_cast<double>((end - first) * known.stations() * known.stations()));
    std::vector<learn::examples> data(horizons.size(), {{0, pair_inputs::count}});
    live_state state(known);
    random_stream random(known.context.seed);
    for (auto now = first; now < end; ++now) {
      known.context.progress("Replaying the history",
                             static_cast<double>(now - first) / static_cast<double>(end - first));
      if (random.uniform() > slot_share) continue;
      state.advance_to(now);

      parallel_for(known.context, horizons.size(), [&](std::size_t i) {
        auto const slot = now + horizons[i];
        if (slot >= end || known.at(slot).empty() || !state.has_seen_like(slot, 3)) return;
        add_examples(known, {known, state, now, horizons[i]}, slot, 200e3 / trips / slot_share, random.branch(slot),
                     data[i]);
      });
    }
    for (std::size_t i = 0; i < horizons.size(); ++i)
      by_horizon_[horizons[i]] = correction::fit(std::move(data[i]), known.context);
  }

  auto_forecaster(model_file const& file, forecast_settings const& settings) {
    for (int const horizon : settings.horizons) {
      auto const& own = by_horizon_[horizon] = {
          learn::linear_model::load(file, std::format("linear{}", horizon)),
          learn::tree_ensemble::load(file, std::format("trees{}", horizon), pair_inputs::count)};
      model_file::check(own.linear.terms.size() <= pair_inputs::count, "inputs");
    }
  }

  void save(model_file& file) const override {
    for (auto const& [horizon, own] : by_horizon_) {
      own.linear.save(file, std::format("linear{}", horizon));
      own.trees.save(file, std::format("trees{}", horizon));
    }
  }

  slot_forecasts start(observed const& known) const override {
    return [this, &known, state = std::make_shared<live_state>(known)](std::int64_t now, int horizon) {
      state->advance_to(now);
      pair_inputs const inputs(known, *state, now, horizon);
      auto const& own = by_horizon_.at(horizon);
      trip_square trips(known.stations() * known.stations());
      parallel_blocks(known.context, trips.size(), 512, [&](std::size_t begin, std::size_t end) {
        std::vector<std::uint32_t> pairs;
        for (auto pair = static_cast<std::uint32_t>(begin); pair < end; ++pair) {
          if (inputs.usual(pair) > 0) pairs.push_back(pair);
        }
        auto const x = inputs.of(pairs);
        auto logarithms = own.trees.predict(x);
        for (std::size_t i = 0; i < pairs.size(); ++i) logarithms[i] += own.linear_logarithm(x.row(i));
        learn::exp_in_place(logarithms);
        for (std::size_t i = 0; i < pairs.size(); ++i) trips[pairs[i]] = logarithms[i];
      });
      return trips;
    };
  }

 private:
  std::map<int, correction> by_horizon_;
};

}  // namespace

std::unique_ptr<forecaster> fit_auto(observed const& known, std::int64_t end) {
  return std::make_unique<auto_forecaster>(known, end);
}

std::unique_ptr<forecaster> load_auto(model_file const& file, forecast_settings const& settings) {
  return std::make_unique<auto_forecaster>(file, settings);
}

}  // namespace tripcast::metro
