#include "counts/factors.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/parallel.h"
#include "core/statistics.h"
#include "core/table.h"

namespace tripcast::counts {
namespace {

using mean_day = std::array<running_mean, most_periods>;

double total_of(mean_day const& day, std::size_t periods) {
  double total = 0;
  for (std::size_t p = 0; p < periods; ++p) total += day.at(p).value();
  return total;
}

void add_peak_hour(sensor_factors& found, mean_day const& working, std::size_t sensor, slot_shares const& slots) {
  double const total = total_of(working, most_periods);
  if (!(total > 0)) return;
  auto const peak =
      static_cast<std::size_t>(std::ranges::max_element(working, {}, &running_mean::value) - working.begin());
  found.peak_hour = static_cast<double>(peak);
  found.peak_hour_share = working.at(peak).value() / total;
  if (900 % slots.slot_seconds != 0) return;
  std::size_t const per_quarter = 900 / slots.slot_seconds;
  std::array<double, 4> quarters{};
  for (std::size_t i = 0; i < 4 * per_quarter; ++i)
    quarters.at(i / per_quarter) += slots.share(sensor, false, peak * 4 * per_quarter + i);
  found.peak_hour_factor = 0.25 / std::ranges::max(quarters);
}

// With the month factors still as mean days, and k30 as a flow.
sensor_factors factors_of(flow_grid const& roots, std::size_t sensor, slot_shares const& slots, calendar const& days) {
  sensor_factors found{0, 0, no_number, {}, {}, no_number, no_number, no_number, no_number};
  auto end = roots.end_day;
  while (end > roots.first_day && known_values(roots.at(sensor, end - 1)) == 0) --end;
  std::vector<mean_day> cells(12 * 7);
  mean_day working;
  std::vector<double> hours;
  for (auto day = std::max(roots.first_day, end - 365); day < end; ++day) {
    auto const own = roots.at(sensor, day);
    found.days += known_values(own) > 0 ? 1 : 0;
    auto& cell = cells[(civil(day).month - 1) * 7 + weekday_of(day)];
    bool const is_working = days.is_working_day(day);
    for (std::size_t p = 0; p < own.size(); ++p) {
      cell.at(p).add(own[p] * own[p]);
      if (is_working) working.at(p).add(own[p] * own[p]);
      if (!std::isnan(own[p])) hours.push_back(own[p] * own[p]);
    }
  }
  std::array<running_mean, 7> weekdays;
  for (std::size_t month = 0; month < 12; ++month) {
    double week = 0;
    for (std::size_t weekday = 0; weekday < 7; ++weekday) week += total_of(cells[month * 7 + weekday], roots.periods);
    found.by_month.at(month) = week / 7;
    found.months += std::isnan(week) ? 0 : 1;
    for (std::size_t weekday = 0; weekday < 7; ++weekday)
      weekdays.at(weekday).add(7 * total_of(cells[month * 7 + weekday], roots.periods) / week);
  }
  std::ranges::transform(weekdays, found.weekdays.begin(), &running_mean::value);
  add_peak_hour(found, working, sensor, slots);
  if (roots.periods == hours_per_day && hours.size() >= 270 * hours_per_day)
    found.k30 = quantile(hours, 1 - 29.0 / (365 * hours_per_day));
  return found;
}

}  // namespace

std::vector<sensor_factors> traffic_factors(history const& past, slot_shares const& slots, calendar const& days,
                                            run_context const& context) {
  std::vector<sensor_factors> all(past.roots.sensors);
  parallel_for(context, all.size(),
               [&](std::size_t sensor) { all[sensor] = factors_of(past.roots, sensor, slots, days); });
  std::array<running_mean, 12> network;
  for (auto const& one : all) {
    double const mean = std::reduce(one.by_month.begin(), one.by_month.end()) / 12;
    for (std::size_t month = 0; month < 12; ++month) network.at(month).add(one.by_month.at(month) / mean);
  }
  for (auto& one : all) {
    running_mean aadt;
    for (std::size_t month = 0; month < 12; ++month) {
      double const factor = or_else(network.at(month).value(), 1.0);
      aadt.add(one.by_month.at(month) / factor, factor);
    }
    one.aadt = aadt.value();
    for (auto& factor : one.by_month) factor /= one.aadt;
    one.k30 /= one.aadt;
  }
  return all;
}

}  // namespace tripcast::counts
