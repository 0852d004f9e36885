#pragma once

#include <bitset>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "core/clock.h"

namespace tripcast {

using weekday_set = std::bitset<7>;  // bit 0 is Monday

// Which days people work.
struct calendar {
  weekday_set weekend{0b1100000};
  std::map<epoch_day, std::string> holidays;
  // The years that the holidays are known for.
  int first_year = std::numeric_limits<int>::min(), last_year = std::numeric_limits<int>::max();

  bool is_weekend(epoch_day day) const { return weekend[weekday_of(day)]; }
  bool is_holiday(epoch_day day) const { return holidays.contains(day); }
  bool is_working_day(epoch_day day) const { return !is_weekend(day) && !is_holiday(day); }
  // The weekend's quietest day: Sunday where that is a day off, else Friday, else its first.
  int rest_day() const;
  // A day's weekday, or the day of rest for a holiday.
  int weekday_like(epoch_day day) const { return is_holiday(day) ? rest_day() : weekday_of(day); }
};

// The public holidays and the weekend of a region such as "IR" or "DE-NW", if there is such a region.
std::optional<calendar> region_calendar(std::string_view code);

// From a list such as "thu,fri", or "none".
weekday_set parse_weekend(std::string_view days);

std::string_view weekday_name(int weekday);
std::string_view month_name(int month);

}  // namespace tripcast
