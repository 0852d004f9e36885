#pragma once

#include <array>
#include <map>
#include <set>
#include <string>

#include "core/calendar.h"

namespace tripcast::od {

using trips_by_day = std::map<epoch_day, std::array<double, hours_per_day>>;

// The days on which the records are evidently not whole, each with the reason: a stray date with next to no trips
// for its kind of day, or a first or last day that the export cuts short. A mean over them would be too low.
std::map<epoch_day, std::string> incomplete_days(trips_by_day const& days, calendar const& kinds);

}  // namespace tripcast::od
