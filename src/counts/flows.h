#pragma once

#include <span>
#include <vector>

#include "core/count_series.h"

namespace tripcast::counts {

constexpr std::size_t most_periods = 24;
constexpr float no_flow = std::numeric_limits<float>::quiet_NaN();

// A value for each sensor, day and period; NaN where it is not known. A period is an hour, unless the slots are longer
// or do not divide one.
struct flow_grid {
  std::size_t sensors = 0, periods = 0;
  epoch_day first_day = 0, end_day = 0;
  std::vector<float> values;

  flow_grid() = default;
  flow_grid(std::size_t sensor_count, std::size_t period_count, epoch_day first, epoch_day end);

  std::size_t days() const { return end_day - first_day; }
  bool has(epoch_day day) const { return day >= first_day && day < end_day; }
  int period_seconds() const { return seconds_per_day / static_cast<int>(periods); }
  std::span<float> at(std::size_t sensor, epoch_day day) { return {&values[offset(sensor, day)], periods}; }
  std::span<float const> at(std::size_t sensor, epoch_day day) const { return {&values[offset(sensor, day)], periods}; }
  flow_grid between(epoch_day first, epoch_day end) const;

 private:
  std::size_t offset(std::size_t sensor, epoch_day day) const {
    return (sensor * days() + (day - first_day)) * periods;
  }
};

std::size_t periods_for(int slot_seconds);
std::size_t known_values(std::span<float const> values);

// The days that the counts span, less any few stray ones that lie years from the rest. The second is the day after.
std::pair<epoch_day, epoch_day> days_spanned(count_series<float> const& series, input_log& log);

// Adds up slots into the grid's periods. A period that lacks a slot is unknown, and one with a negative slot negative.
// `rows` gives each series' sensor in the grid, or no_id.
void add_up_slots(count_series<float> const& series, std::span<id_index const> rows, flow_grid& flows, input_log& log,
                  run_context const& context);

}  // namespace tripcast::counts
