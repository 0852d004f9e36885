#include "counts/history.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/error.h"
#include "core/parallel.h"
#include "core/statistics.h"
#include "counts/level_shifts.h"

namespace tripcast::counts {
namespace {

// A weekday that a sensor never counted takes the mean of the like ones; a period, the network's shape.
void fill_gaps(weekly_profiles& profiles, std::size_t sensors, calendar const& days) {
  std::size_t const periods = profiles.periods, week = 7 * periods;
  std::vector<running_mean> shape(week), own_level(sensors), by_period(periods);
  for (std::size_t i = 0; i < profiles.values.size(); ++i) {
    shape[i % week].add(profiles.values[i]);
    by_period[i % periods].add(profiles.values[i]);
  }
  auto const network = [&](std::size_t i) {
    return or_else(shape[i % week].value(), or_else(by_period[i % periods].value(), 0.0));
  };
  for (std::size_t i = 0; i < profiles.values.size(); ++i)
    own_level[i / week].add(profiles.values[i] / (network(i) + 1e-6), network(i) + 1e-6);
  auto const given = profiles.values;
  for (std::size_t i = 0; i < given.size(); ++i) {
    if (!std::isnan(given[i])) continue;
    running_mean alike;
    for (std::size_t other = 0; other < 7; ++other) {
      if (days.weekend[other] == days.weekend[i % week / periods])
        alike.add(given[i / week * week + other * periods + i % periods]);
    }
    profiles.values[i] =
        static_cast<float>(or_else(alike.value(), or_else(own_level[i / week].value(), 0.0) * network(i)));
  }
}

}  // namespace

bool history::has_counts(std::size_t sensor) const {
  std::span const own(roots.at(sensor, roots.first_day).data(), roots.days() * roots.periods);
  return std::ranges::any_of(own, [](float root) { return root > 0; });
}

weekly_profiles median_profiles(flow_grid const& roots, std::span<float const> levels, calendar const& days,
                                run_context const& context) {
  std::array<std::vector<epoch_day>, 7> days_like;
  for (auto day = roots.first_day; day < roots.end_day; ++day) days_like.at(days.weekday_like(day)).push_back(day);
  weekly_profiles profiles{roots.periods, std::vector<float>(roots.sensors * 7 * roots.periods)};
  parallel_for(context, roots.sensors, [&](std::size_t sensor) {
    std::vector<float> values;
    for (std::size_t i = 0; i < 7 * roots.periods; ++i) {
      values.clear();
      for (auto const day : days_like.at(i / roots.periods)) {
        float const root = roots.at(sensor, day)[i % roots.periods];
        if (!std::isnan(root))
          values.push_back(levels.empty() ? root : root / levels[sensor * roots.days() + (day - roots.first_day)]);
      }
      profiles.values[sensor * 7 * roots.periods + i] = median(values);
    }
  });
  fill_gaps(profiles, roots.sensors, days);
  return profiles;
}

history screen_history(flow_grid flows, calendar const& days, run_context const& context) {
  history past{std::move(flows)};
  past.habits = learn_habits(past.roots, context);
  past.faults = screen_to_roots(past.roots, past.habits, context);
  if (std::ranges::none_of(past.roots.values, [](float root) { return root > 0; })) {
    throw input_error("", "no sound count is left once faults and incomplete periods are set aside",
                      "Look at the counts with `tripcast counts tidy`.");
  }
  past.usual = median_profiles(past.roots, {}, days, context);
  find_level_shifts(past, days, context);
  past.usual = median_profiles(past.roots, past.levels, days, context);
  std::ranges::stable_sort(past.faults, {}, [](auto const& fault) { return std::pair(fault.sensor, fault.from); });
  return past;
}

}  // namespace tripcast::counts
