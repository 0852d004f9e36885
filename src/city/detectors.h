#pragma once

#include "core/calendar.h"
#include "core/random.h"
#include "core/table.h"

namespace tripcast::city {

// Road detectors with commuting peaks, seasons, holidays, growth, weather and counting noise. Some have faults: by
// their number's remainder in twelve, 1 is dead for a fortnight, 2 stuck for a week, 3 spikes, 4 has outages, 5 goes
// negative, 6 shifts down by 40% after a year and 7 starts late.
class detectors {
 public:
  detectors(std::size_t count, int days, int slot_minutes, std::uint64_t seed);

  // time, sensor, count
  table_stream counts() const;
  // The mean of an hour's count, faults aside.
  double expected(std::size_t sensor, epoch_day day, double hour) const;

  static constexpr epoch_day first_day = 19358;  // 2023-01-01
  static constexpr char const* region = "DE-NW";

 private:
  std::size_t count_;
  int days_, slot_minutes_;
  random_stream random_;
  calendar calendar_;
};

}  // namespace tripcast::city
