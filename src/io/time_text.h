#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "core/clock.h"

namespace tripcast::io {

struct moment {
  epoch_seconds seconds;
  bool is_instant;  // it had an offset, or was a Unix time

  bool operator==(moment const&) const = default;
};

// How to take a date whose spelling does not show the order of its parts.
enum class date_order { unknown, day_first, month_first, year_first };

// A date, with or without a time: ISO 8601, the usual local spellings, English month names, 12-hour clocks,
// Unix times and spreadsheet day numbers. Fractions of a second are dropped.
std::optional<moment> parse_time(std::string_view cell, date_order order = date_order::unknown);
std::optional<moment> parse_time(std::string_view cell, std::string const& strftime_pattern);
std::optional<moment> time_from_number(double value);

// Seconds from midnight in "8:05", "08:05:30" or "8:05 pm". 24:00 is allowed.
std::optional<int> parse_clock(std::string_view cell);

bool is_date_alone(std::string_view cell);
// The hour from 0 to 24 that "8", "08:00" or "8 am" names, or that "08:00-09:00" starts with.
std::optional<int> parse_hour(std::string_view cell);

// Which orders of day, month and year fit every date of a column.
class date_evidence {
 public:
  void add(std::string_view cell);
  bool is_certain() const;
  // Nothing if two orders fit and disagree, or none fits.
  std::optional<date_order> order() const;
  bool is_contradictory() const { return !fits_[0] && !fits_[1] && !fits_[2]; }

 private:
  std::array<bool, 3> fits_{true, true, true};
  bool day_and_month_differ_ = false;
};

}  // namespace tripcast::io
