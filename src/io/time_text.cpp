#include "io/time_text.h"

#include <algorithm>
#include <cmath>
#include <ctime>
#include <iomanip>
#include <sstream>

#include "core/calendar.h"
#include "core/text.h"
#include "io/number_text.h"

namespace tripcast::io {
namespace {

// Consumes a text from the left.
struct scanner {
  std::string_view rest;

  struct digits {
    int value = 0, length = 0;
  };
  digits number(int most = 9) {
    digits found;
    for (; found.length < most && !rest.empty() && is_digit(rest[0]); ++found.length, rest.remove_prefix(1)) {
      found.value = 10 * found.value + (rest[0] - '0');
    }
    return found;
  }
  std::string word() {
    auto const length = static_cast<std::size_t>(std::ranges::find_if_not(rest, is_letter) - rest.begin());
    auto found = lower_case(rest.substr(0, length));
    rest.remove_prefix(length);
    return found;
  }
  bool take(char mark) {
    bool const is_next = rest.starts_with(mark);
    if (is_next) rest.remove_prefix(1);
    return is_next;
  }
  // In either case.
  bool take(std::string_view text) {
    bool const is_next =
        rest.size() >= text.size() &&
        std::ranges::equal(text, rest.substr(0, text.size()), {}, {}, [](char c) { return is_letter(c) ? c | 32 : c; });
    if (is_next) rest.remove_prefix(text.size());
    return is_next;
  }
  void skip_spaces() {
    while (!rest.empty() && (take(' ') || take("\u202F") || take("\u00A0"))) {
    }
  }
};

std::optional<int> scan_clock(scanner& text) {
  auto [hour, hour_length] = text.number(2);
  scanner::digits minute, second;
  bool const has_minutes = text.take(':');
  if (has_minutes) minute = text.number(2);
  if (has_minutes && minute.length != 2) return std::nullopt;
  if (has_minutes && text.take(':')) {
    second = text.number(2);
    if (second.length != 2) return std::nullopt;
    if (text.take('.') || text.take(',')) text.number();
  }
  text.skip_spaces();
  bool const is_pm = text.take("pm") || text.take("p.m.");
  if (is_pm || text.take("am") || text.take("a.m.")) {
    if (hour > 12) return std::nullopt;
    hour = hour % 12 + (is_pm ? 12 : 0);
  } else if (!has_minutes) {
    return std::nullopt;
  }
  int const seconds = hour * 3600 + minute.value * 60 + second.value;
  bool const is_valid = hour_length > 0 && minute.value < 60 && second.value <= 60 && seconds <= seconds_per_day;
  return is_valid ? std::optional(seconds) : std::nullopt;
}

// The offset from UTC that makes up the rest of the text.
std::optional<int> scan_offset(scanner& text) {
  bool const is_utc = text.take("z") || text.take("utc") || text.take("gmt");
  if (is_utc && text.rest.empty()) return 0;
  int const sign = text.take('+') ? 1 : text.take('-') ? -1 : 0;
  auto const hours = text.number(2);
  text.take(':');
  auto const minutes = text.number(2);
  if (sign == 0 || hours.length == 0 || hours.value > 14 || minutes.value % 15 != 0 || !text.rest.empty()) return {};
  return sign * (hours.value * 3600 + minutes.value * 60);
}

// The month that a word names; 0 for a word that says nothing, such as a weekday; -1 for any other.
int month_in(std::string const& word) {
  for (int month = 1; month <= 12 && word.size() >= 3; ++month) {
    if (lower_case(month_name(month)).starts_with(word)) return month;
  }
  for (int day = 0; day < 7 && word.size() >= 2; ++day) {
    if (lower_case(weekday_name(day)).starts_with(word)) return 0;
  }
  return word == "t" || word == "st" || word == "nd" || word == "rd" || word == "at" ? 0 : -1;
}

std::optional<epoch_day> checked_day(int year, int month, int day) {
  if (year < 100) year += year < 69 ? 2000 : 1900;  // as POSIX has it
  return exists({year, month, day}) ? std::optional(day_from({year, month, day})) : std::nullopt;
}

std::optional<epoch_day> parse_date(std::string_view cell, date_order order) {
  std::array<scanner::digits, 3> parts;
  int count = 0, month = 0;
  for (scanner text{cell}; !text.rest.empty();) {
    if (is_digit(text.rest[0])) {
      if (count == 3) return std::nullopt;
      parts.at(count++) = text.number();
    } else if (is_letter(text.rest[0])) {
      if (cell.size() == 11 && text.take("t") && text.rest.empty()) break;
      int const named = month_in(text.word());
      if (named < 0 || (named > 0 && month > 0)) return std::nullopt;
      month += named;
    } else if (!text.take('-') && !text.take('/') && !text.take('.') && !text.take(' ') && !text.take(',')) {
      return std::nullopt;
    }
  }
  auto const [a, b, c] = parts;
  if (count == 1 && a.length == 8 && month == 0)
    return checked_day(a.value / 10000, a.value / 100 % 100, a.value % 100);
  if (count != (month > 0 ? 2 : 3)) return std::nullopt;
  if (month > 0) return a.length == 4 ? checked_day(a.value, month, b.value) : checked_day(b.value, month, a.value);
  if (a.length == 4) return checked_day(a.value, b.value, c.value);
  if (a.length > 2 || (c.length != 2 && c.length != 4)) return std::nullopt;
  if (std::ranges::count(cell, '.') >= 2 && order == date_order::unknown) order = date_order::day_first;
  switch (order) {
    case date_order::day_first: return checked_day(c.value, b.value, a.value);
    case date_order::month_first: return checked_day(c.value, a.value, b.value);
    case date_order::year_first: return c.length == 2 ? checked_day(a.value, b.value, c.value) : std::nullopt;
    default: return std::nullopt;
  }
}

std::size_t spelt_length(std::tm const& parts, std::string const& pattern) {
  return (std::ostringstream() << std::put_time(&parts, pattern.c_str())).view().size();
}

// 20240331, 202403310800 or 20240331080000
std::optional<moment> from_packed_digits(std::int64_t digits) {
  if (digits < 100'000'000) digits *= 1'000'000;
  if (digits < 1'000'000'000'000) digits *= 100;
  auto const part = [&](std::int64_t unit, int size) { return static_cast<int>(digits / unit % size); };
  auto const day = checked_day(part(10'000'000'000, 10000), part(100'000'000, 100), part(1'000'000, 100));
  int const hour = part(10000, 100), minute = part(100, 100), second = part(1, 100);
  if (!day || hour > 24 || minute > 59 || second > 59) return std::nullopt;
  return moment{midnight_of(*day) + hour * 3600 + minute * 60 + second, false};
}

}  // namespace

std::optional<moment> time_from_number(double value) {
  constexpr double spreadsheet_day_of_1970 = 25569;
  if (value >= 25569 && value < 73051) {  // 1970 to 2099
    return moment{std::llround((value - spreadsheet_day_of_1970) * seconds_per_day), false};
  }
  for (double const scale : {1e7, 1e11, 1e13}) {
    if (value >= 1.9 * scale && value < 2.1 * scale) return from_packed_digits(std::llround(value));
  }
  // From 2e9 on, a Unix time could as well be a date and an hour such as 2024033108.
  for (double const per_second : {1.0, 1e3, 1e6, 1e9}) {
    double const seconds = std::floor(value / per_second);
    if (seconds >= 3e8 && seconds < 2e9) return moment{std::llround(seconds), true};
  }
  return std::nullopt;
}

// Flattened, since GCC passes each optional through memory, which takes longer than the parsing.
[[gnu::flatten]] std::optional<moment> parse_time(std::string_view cell, date_order order) {
  auto clock_begin = cell.find(':');
  if (clock_begin == std::string_view::npos) {
    auto const number = parse_number(cell, !cell.contains(',') ? '.' : ',');
    if (number && std::ranges::count(cell, '.') < 2) return time_from_number(*number);
    if (cell.size() >= 15 && cell[8] == 'T' && is_digits(cell.substr(0, 8))) {  // 20240331T080000Z
      return parse_time(std::string(cell).insert(13, ":").insert(11, ":"));
    }
    auto const day = parse_date(cell, order);
    return day ? std::optional(moment{midnight_of(*day), false}) : std::nullopt;
  }
  while (clock_begin > 0 && is_digit(cell[clock_begin - 1])) --clock_begin;
  scanner text{cell.substr(clock_begin)};
  auto const day = parse_date(cell.substr(0, clock_begin), order);
  auto const clock = scan_clock(text);
  if (!day || !clock) return std::nullopt;
  text.skip_spaces();
  if (text.rest.empty()) return moment{midnight_of(*day) + *clock, false};
  auto const offset = scan_offset(text);
  return offset ? std::optional(moment{midnight_of(*day) + *clock - *offset, true}) : std::nullopt;
}

std::optional<moment> parse_time(std::string_view cell, std::string const& strftime_pattern) {
  std::string const text(cell);
  std::tm parts{.tm_mday = 1, .tm_year = -1900};
  char const* const rest = strptime(text.c_str(), strftime_pattern.c_str(), &parts);
  civil_date const date{parts.tm_year + 1900, parts.tm_mon + 1, parts.tm_mday};
  if (rest == nullptr || !exists(date)) return std::nullopt;
  // strptime lets fields be short, so that 4011 would pass for %y%m%d.
  if (is_digits(cell) && spelt_length(parts, strftime_pattern) != cell.size()) return std::nullopt;
  auto const seconds = midnight_of(day_from(date)) + parts.tm_hour * 3600 + parts.tm_min * 60 + parts.tm_sec;
  if (*rest != '\0') {  // a pattern for the date alone may be followed by a clock time
    bool const has_clock = std::string_view(rest).contains(':') && seconds % seconds_per_day == 0;
    return has_clock ? parse_time(date_text(day_from(date)) + " " + rest) : std::nullopt;
  }
  return moment{seconds - parts.tm_gmtoff, strftime_pattern.contains("%z")};
}

std::optional<int> parse_clock(std::string_view cell) {
  scanner text{cell};
  auto const seconds = scan_clock(text);
  return text.rest.empty() ? seconds : std::nullopt;
}

bool is_date_alone(std::string_view cell) { return parse_date(cell, date_order::unknown).has_value(); }

std::optional<int> parse_hour(std::string_view cell) {
  if (auto const dash = cell.find('-'); dash != std::string_view::npos && dash > 0) {
    auto const from = parse_hour(trimmed(cell.substr(0, dash))), to = parse_hour(trimmed(cell.substr(dash + 1)));
    return from && to && (*from + 1) % 24 == *to % 24 ? from : std::nullopt;
  }
  auto hours = parse_number(cell, !cell.contains(',') ? '.' : ',');
  if (auto const clock = parse_clock(cell)) hours = *clock / 3600.0;
  if (!hours || *hours < 0 || *hours > 24 || *hours != std::floor(*hours)) return std::nullopt;
  return static_cast<int>(*hours);
}

void date_evidence::add(std::string_view cell) {
  if (parse_time(cell)) return;
  std::array const readings{parse_time(cell, date_order::day_first), parse_time(cell, date_order::month_first),
                            parse_time(cell, date_order::year_first)};
  if (!readings[0] && !readings[1] && !readings[2]) return;
  for (std::size_t i = 0; i < 3; ++i) fits_.at(i) &= readings.at(i).has_value();
  day_and_month_differ_ |= readings[0] != readings[1];
}

bool date_evidence::is_certain() const { return std::ranges::count(fits_, true) <= 1; }

std::optional<date_order> date_evidence::order() const {
  auto const [day_first, month_first, year_first] = fits_;
  if (day_first && month_first && day_and_month_differ_) return std::nullopt;
  if (day_first) return date_order::day_first;  // a year of two digits comes last unless it cannot
  if (month_first) return date_order::month_first;
  return year_first ? std::optional(date_order::year_first) : std::nullopt;
}

}  // namespace tripcast::io
