#pragma once

#include "counts/slot_shares.h"

namespace tripcast::counts {

// A sensor's latest 365 days, as traffic engineers summarise them. What cannot be told is NaN.
struct sensor_factors {
  std::size_t days = 0, months = 0;  // with counts
  double aadt;
  std::array<double, 7> weekdays;  // each one's mean day over the AADT
  std::array<double, 12> by_month;
  double peak_hour, peak_hour_share;  // of the mean working day
  double peak_hour_factor;            // that hour's flow over the rate of its busiest quarter hour
  double k30;                         // the 30th highest hour of the year over the AADT
};

// The AADT is the mean over months of the mean over weekdays of the sum of hourly means, so gaps bias it little.
// Missing months are made up for by the month factors of the sensors that have all twelve.
std::vector<sensor_factors> traffic_factors(history const& past, slot_shares const& slots, calendar const& days,
                                            run_context const& context);

}  // namespace tripcast::counts
