#include "counts/evaluation.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "counts/model.h"

namespace tripcast::counts {
namespace {

class scorer {
 public:
  scorer(history const& truth, test_plan const& plan, std::vector<bool> is_fitted, epoch_day first, epoch_day end)
      : truth_(truth.roots), plan_(plan), is_fitted_(std::move(is_fitted)), first_(first), end_(end) {}

  void add(day_forecasts const& forecast_of, method_score& score) const {
    std::size_t const periods = truth_.periods;
    double const per_hour = static_cast<double>(periods) / hours_per_day;
    for (auto day = first_; day < end_; ++day) {
      auto const forecasts = forecast_of(day);
      double scored = 0, close = 0;
      for (std::size_t i = 0; i < forecasts.size(); ++i) {
        float const root = truth_.at(i / periods, day)[i % periods];
        if (std::isnan(root) || !is_fitted_[i / periods]) continue;
        auto const& own = forecasts[i];
        double const count = per_hour * root * root, estimate = per_hour * own.root * own.root;
        ++scored;
        close += geh(estimate, count) < 5 ? 1 : 0;
        score.errors.add(count, estimate);
        score.covered += root >= own.root + own.low && root <= own.root + own.high ? 1 : 0;
        score.within_band += meets_tag_band(estimate, count) ? 1 : 0;
      }
      if (scored > 0) score.daily_geh5.push_back(100 * close / scored);
      for (std::size_t i = 0; day >= truth_.end_day - plan_.shown_days && i < plan_.shown_sensors.size(); ++i) {
        auto const own = forecasts.begin() + plan_.shown_sensors[i] * periods;
        score.shown.insert(score.shown.end(), own, own + periods);
      }
    }
  }

 private:
  flow_grid const& truth_;
  test_plan const& plan_;
  std::vector<bool> is_fitted_;
  epoch_day first_, end_;
};

}  // namespace

double geh(double estimate, double count) {
  return estimate + count > 0 ? std::sqrt(2 * (estimate - count) * (estimate - count) / (estimate + count)) : 0;
}

bool meets_tag_band(double estimate, double count) {
  return std::abs(estimate - count) <= (count < 700 ? 100 : count <= 2700 ? 0.15 * count : 400);
}

double method_score::mean_of_worst(std::size_t days) const {
  auto sorted = daily_geh5;
  std::ranges::sort(sorted);
  sorted.resize(std::min(days, sorted.size()));
  return std::reduce(sorted.begin(), sorted.end()) / static_cast<double>(sorted.size());
}

day_forecasts weekday_medians(history const& past, calendar const& days, run_context const& context) {
  auto const& roots = past.roots;
  auto profiles = median_profiles(roots.between(roots.end_day - 365, roots.end_day), {}, days, context);
  for (std::size_t i = 0; i < profiles.values.size(); ++i) {
    if (profiles.values[i] == 0) profiles.values[i] = past.usual.values[i];  // a sensor that was silent all year
  }
  return [profiles = std::move(profiles), &days, sensors = roots.sensors](epoch_day day) {
    std::vector<root_forecast> forecasts;
    for (std::size_t sensor = 0; sensor < sensors; ++sensor) {
      for (float const root : profiles.at(sensor, days.weekday_like(day))) forecasts.push_back({root, 0, 0});
    }
    return forecasts;
  };
}

std::vector<method_score> score_methods(flow_grid const& flows, history const& truth, day_facts const& facts,
                                        test_plan const& plan, run_context const& context) {
  std::vector<method_score> scores;
  for (auto const& name : plan.methods) {
    scores.push_back({name});
    if (name == "auto") scores.push_back({"auto, a day ahead"});
  }
  scores.push_back({"weekday median", false});
  for (int fold = 0; fold < plan.folds; ++fold) {
    auto const bound = [&](int k) { return flows.end_day - plan.test_days + plan.test_days * k / plan.folds; };
    auto const past = screen_history(flows.between(flows.first_day, bound(fold)), facts.days, context);
    std::vector<bool> is_fitted(flows.sensors);
    for (std::size_t sensor = 0; sensor < flows.sensors; ++sensor) is_fitted[sensor] = past.has_counts(sensor);
    scorer const test(truth, plan, std::move(is_fitted), bound(fold), bound(fold + 1));
    auto score = scores.begin();
    for (auto const& name : plan.methods) {
      auto const fitted = fit_method(name, {past, facts, plan.patterns, context});
      test.add(fitted->start({facts, nullptr, {}, context}), *score++);
      if (name != "auto") continue;
      auto recent = flows.between(bound(fold), bound(fold + 1));
      screen_to_roots(recent, past.habits, context);
      test.add(fitted->start({facts, &recent, {}, context}), *score++);
    }
    test.add(weekday_medians(past, facts.days, context), *score);
  }
  return scores;
}

}  // namespace tripcast::counts
