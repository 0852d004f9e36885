#pragma once

#include "core/day_facts.h"
#include "counts/faults.h"

namespace tripcast::counts {

// Each sensor's median day for each weekday, as square roots. It has no gaps.
struct weekly_profiles {
  std::size_t periods = 0;
  std::vector<float> values;

  std::span<float const> at(std::size_t sensor, int weekday) const {
    return {&values[(sensor * 7 + weekday) * periods], periods};
  }
};

// Screened counts, as square roots, and what every method starts from. On that scale counting noise is the same at any
// flow, and GEH is nearly twice a distance.
struct history {
  flow_grid roots;
  std::vector<sensor_habits> habits;
  std::vector<detector_fault> faults;
  std::vector<float> levels;  // [sensor][day]: a factor on the roots that changes only at lasting shifts
  weekly_profiles usual;      // at level 1

  float level(std::size_t sensor, epoch_day day) const {
    return levels[sensor * roots.days() + (day - roots.first_day)];
  }
  bool has_counts(std::size_t sensor) const;
};

history screen_history(flow_grid flows, calendar const& days, run_context const& context);

// Holidays count as the day of rest. `levels` may be empty.
weekly_profiles median_profiles(flow_grid const& roots, std::span<float const> levels, calendar const& days,
                                run_context const& context);

}  // namespace tripcast::counts
