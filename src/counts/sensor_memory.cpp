#include "counts/sensor_memory.h"

#include <algorithm>
#include <cmath>

#include "core/statistics.h"
#include "counts/calendar_terms.h"

namespace tripcast::counts {
namespace {

// Moves a mean part of the way to a value, which counts as no further off than `reach`.
void follow(float& mean, float value, float rate, float reach) {
  mean += rate * std::clamp(value - mean, -reach, reach);
}

// The weighted mean departure, which a few wild periods cannot pull far.
float level_of(std::span<float const> departures, std::span<float const> expected) {
  float level = 0;
  for (float const reach : {1e9F, 0.1F, 0.1F}) {
    float sum = 0, weight = 0;
    for (std::size_t p = 0; p < expected.size(); ++p) {
      if (!std::isnan(departures[p]))
        sum += (expected[p] + 1) * std::clamp(departures[p] - level, -reach, reach), weight += expected[p] + 1;
    }
    level += sum / weight;
  }
  return level;
}

}  // namespace

day_kind day_kind::of(epoch_day day, calendar const& days) {
  int const like = days.weekday_like(day);
  return {like, days.is_working_day(day) ? 0 : like == days.rest_day() ? 2 : 1, counts::is_special(day, days)};
}

float sensor_memory::median_of_last(int count, int skipped) const {
  thread_local std::vector<float> values;
  values.clear();
  for (int i = std::max(0, seen_ - skipped - count); i < seen_ - skipped; ++i)
    values.push_back(levels_[i % levels_.size()]);
  return median(values);
}

void sensor_memory::remember_level(float level) {
  levels_[seen_++ % levels_.size()] = level;
  for (std::size_t i = 0; i < spans.size(); ++i) {
    if (spans[i] <= 28 || seen_ <= 28 || seen_ % 7 == 0)
      medians_[i] = median_of_last(spans[i]);  // long medians move slowly
  }
  if (seen_ % 7 == 0) half_year_ = median_of_last(182);
  if (seen_ % 14 == 0 && seen_ > spans.back() + 90)
    trend_ = std::clamp(medians_.back() - median_of_last(spans.back(), spans.back()), -0.05F, 0.05F);
}

// The year's median lags a lasting shift by half a year, so a large step that has held for months replaces it.
float sensor_memory::lasting_level() const {
  float const quarter = medians_[4], year = medians_[5], step = std::abs(quarter - year);
  bool const holds = std::abs(medians_[3] - quarter) < step / 2 && std::abs(half_year_ - quarter) < step / 2;
  return holds ? std::lerp(year, quarter, std::clamp(step / 0.04F - 1, 0.0F, 1.0F)) : year;
}

void sensor_memory::observe(epoch_day day, day_kind kind, std::span<float const> roots,
                            std::span<float const> expected) {
  if (3 * known_values(roots) < roots.size()) return;
  by_period departures{};
  for (std::size_t p = 0; p < roots.size(); ++p) departures[p] = (roots[p] - expected[p]) / (expected[p] + 1);
  float const level = level_of(departures, expected), foreseen = seen_ > 0 ? medians_[2] : level;
  float const trust = kind.is_special ? 0.4F : 1, at_least = 1 / static_cast<float>(++seen_of_sort_[kind.sort] + 1);
  follow(weekday_level_[kind.weekday], level - foreseen - sort_level_[kind.sort], 0.15F * trust, 0.04F);
  follow(sort_level_[kind.sort], level - foreseen, 0.2F * trust, 0.05F);

  running_mean evening;
  for (std::size_t p = 0; p < roots.size(); ++p) {
    last_shape_[p] = 0;
    if (std::isnan(departures[p])) continue;
    float const shape = departures[p] - level, unit = expected[p] + 1;
    float const usual = shapes_[middling][kind.sort][p], error = departures[p] - foreseen - usual;
    float const reach = 2.5F * noise(kind, p) / unit;
    if (8 * p >= 7 * roots.size()) evening.add(error);
    last_shape_[p] = std::clamp(shape - usual, -2 * reach, 2 * reach);
    shapes_[latest][kind.sort][p] = trust * last_shape_[p];
    follow(weekday_shape_[kind.weekday][p], shape - usual, 0.15F * trust, reach);
    auto const move = [&](pace which, float value, float rate) {
      follow(shapes_[which][kind.sort][p], value, trust * std::max(rate, at_least / 2),
             which == fast ? 2 * reach : reach);
    };
    move(fast, shape, 0.3F);
    move(middling, shape, 0.07F);
    move(slow, std::clamp(shape, usual - reach / 2, usual + reach / 2),
         kind.sort == 0 ? 0.012F : 0.035F);  // nearly a median
    float const size = noise(kind, p);
    noise_[kind.sort][p] =
        size + trust * std::max(0.04F, at_least) * (std::min(std::abs(error) * unit, 4 * size) - size);
  }
  evening_ = static_cast<float>(or_else(evening.value(), 0.0));
  remember_level(level);
  last_day_ = day;
  last_sort_ = kind.is_special ? 3 : kind.sort;
}

float sensor_memory::noise(day_kind kind, std::size_t period) const {
  float const size = noise_[kind.sort][period];
  return size > 0 ? std::max(size, 0.05F) : 1;
}

void sensor_memory::write_signs(day_kind kind, std::size_t period, std::size_t periods, float network, float scale,
                                float* signs_out) const {
  std::size_t const before = period - std::min<std::size_t>(period, 1), after = std::min(period + 1, periods - 1);
  auto const shape = [&](pace which) -> by_period const& { return shapes_[which][kind.sort]; };
  auto const newer = [&](std::size_t p) { return shape(fast)[p] - shape(middling)[p]; };
  float const year = lasting_level(), hours = static_cast<float>(hours_per_day * period) / static_cast<float>(periods);
  std::array<float, signs> const values{medians_[0] - medians_[1],
                                        medians_[1] - medians_[2],
                                        medians_[2] - medians_[3],
                                        medians_[3] - medians_[4],
                                        medians_[4] - year,
                                        trend_,
                                        sort_level_[kind.sort],
                                        weekday_level_[kind.weekday],
                                        network,
                                        evening_ / (1 + hours * hours / 6),
                                        last_shape_[period],
                                        shape(latest)[period],
                                        newer(period),
                                        newer(before) + newer(after),
                                        shape(middling)[period] - shape(slow)[period],
                                        shape(slow)[period],
                                        weekday_shape_[kind.weekday][period]};
  for (std::size_t i = 0; i < signs; ++i) signs_out[i] = scale * values[i];
}

}  // namespace tripcast::counts
