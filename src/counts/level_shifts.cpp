#include "counts/level_shifts.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/parallel.h"
#include "core/statistics.h"

namespace tripcast::counts {
namespace {

constexpr std::size_t window = 14, least_network = 5;
// In logarithms of roots, so about half the change in counts.
constexpr float least_shift = 0.05F, least_listed_shift = 0.11F;

// The logarithm of each sensor-day's roots against its usual ones.
std::vector<float> daily_ratios(history const& past, calendar const& days, run_context const& context) {
  auto const& roots = past.roots;
  std::vector<float> ratios(roots.sensors * roots.days(), no_flow);
  parallel_for(context, roots.sensors, [&](std::size_t sensor) {
    for (auto day = roots.first_day; day < roots.end_day; ++day) {
      auto const own = roots.at(sensor, day), usual = past.usual.at(sensor, weekday_of(day));
      if (days.is_holiday(day) || 3 * known_values(own) < roots.periods) continue;
      float counted = 1, expected = 1;
      for (std::size_t p = 0; p < roots.periods; ++p) {
        if (!std::isnan(own[p])) counted += own[p], expected += usual[p];
      }
      ratios[sensor * roots.days() + (day - roots.first_day)] = std::log(counted / expected);
    }
  });
  return ratios;
}

// The median sensor's ratio. Where there are too few sensors for that, the median of that time of all years.
std::vector<float> network_ratios(std::vector<float> const& ratios, std::size_t days) {
  std::vector<float> network(days), values;
  auto const add_day = [&](std::size_t day) {
    for (std::size_t i = day; i < ratios.size(); i += days) {
      if (!std::isnan(ratios[i])) values.push_back(ratios[i]);
    }
  };
  for (std::size_t day = 0; day < days; ++day) {
    values.clear();
    add_day(day);
    bool const is_thin = values.size() < least_network;
    for (std::size_t other = 0; is_thin && other < days; ++other) {
      if ((other + 365 * days + window - day) % 365 <= 2 * window) add_day(other);
    }
    network[day] = or_else(median(values), 0.0F);
  }
  return network;
}

float median_between(std::vector<float> const& values, std::size_t begin, std::size_t end) {
  std::vector part(values.begin() + begin, values.begin() + end);
  return median(part);
}

// Where each level starts, then the end: the peaks of the difference between the two weeks before and after.
std::vector<std::size_t> level_bounds(std::vector<float> const& values) {
  std::size_t const size = values.size();
  std::vector<float> sums(size + 1), jumps(size + 1), changes;
  for (std::size_t i = 0; i < size; ++i) {
    sums[i + 1] = sums[i] + median_between(values, i - std::min<std::size_t>(i, 2), std::min(size, i + 3));
    if (i > 0) changes.push_back(std::abs(values[i] - values[i - 1]));
  }
  float const least = std::max(least_shift, 2 * or_else(median(changes), 0.0F));
  for (std::size_t i = window; i + window <= size; ++i)
    jumps[i] = std::abs(sums[i + window] - 2 * sums[i] + sums[i - window]) / window;
  std::vector<std::size_t> bounds{0};
  for (std::size_t i = window; i + window <= size; ++i) {
    if (jumps[i] > least && std::max_element(&jumps[i - window + 1], &jumps[i + window]) == &jumps[i])
      bounds.push_back(i);
  }
  bounds.push_back(size);
  for (std::size_t i = 1; i + 1 < bounds.size();) {
    bool const lasts = std::abs(median_between(values, bounds[i - 1], bounds[i]) -
                                median_between(values, bounds[i], bounds[i + 1])) > least;
    lasts ? ++i : (bounds.erase(bounds.begin() + i), i);
  }
  return bounds;
}

}  // namespace

void find_level_shifts(history& past, calendar const& days, run_context const& context) {
  std::size_t const day_count = past.roots.days();
  auto const ratios = daily_ratios(past, days, context);
  auto const network = network_ratios(ratios, day_count);
  past.levels.assign(ratios.size(), 1);
  std::vector<std::vector<detector_fault>> shifts(past.roots.sensors);
  parallel_for(context, past.roots.sensors, [&](std::size_t sensor) {
    std::vector<float> values;
    std::vector<epoch_day> counted_days;
    for (std::size_t day = 0; day < day_count; ++day) {
      if (std::isnan(ratios[sensor * day_count + day])) continue;
      values.push_back(ratios[sensor * day_count + day] - network[day]);
      counted_days.push_back(static_cast<epoch_day>(day));
    }
    auto const bounds = level_bounds(values);
    counted_days.push_back(static_cast<epoch_day>(day_count));
    float before = 0;
    for (std::size_t i = 0; bounds.size() > 2 && i + 1 < bounds.size(); ++i) {
      float const level = median_between(values, bounds[i], bounds[i + 1]);
      auto const from = i == 0 ? 0 : counted_days[bounds[i]], to = counted_days[bounds[i + 1]];
      std::fill_n(&past.levels[sensor * day_count + from], to - from, std::exp(level));
      if (i > 0 && std::abs(level - before) > least_listed_shift) {
        shifts[sensor].push_back({static_cast<id_index>(sensor), fault_kind::level_shift,
                                  midnight_of(past.roots.first_day + from), midnight_of(past.roots.first_day + to), 0,
                                  std::exp(2 * (level - before))});
      }
      before = level;
    }
  });
  for (auto const& own : shifts) past.faults.insert(past.faults.end(), own.begin(), own.end());
}

}  // namespace tripcast::counts
