#include "core/calendar.h"

#include <algorithm>
#include <array>

#include "core/error.h"
#include "core/text.h"

// Written by scripts/holiday_table.py, which describes its layout.
extern "C" char const tripcast_asset_holidays[];

namespace tripcast {

int calendar::rest_day() const {
  for (int const weekday : {6, 4, 0, 1, 2, 3, 5}) {
    if (weekend[weekday]) return weekday;
  }
  return 6;
}

std::optional<calendar> region_calendar(std::string_view code) {
  std::string heading = "\n@";
  for (char const c : code) heading += c == ' ' ? '_' : static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
  std::string_view const table = tripcast_asset_holidays;
  auto const begin = table.find(heading + " ");
  if (begin == std::string_view::npos) return std::nullopt;
  auto const lines = split(trimmed(table.substr(begin, table.find("\n@", begin + 1) - begin)), '\n');

  auto const fields = split(lines[0], ' ');
  calendar region{.weekend = {}, .first_year = std::stoi(fields[1]), .last_year = std::stoi(fields[2])};
  for (char const weekday : fields[3]) region.weekend.set(weekday - '0');
  for (auto const& line : std::span(lines).subspan(1)) {
    auto const name_and_days = split(line, '\t');
    for (auto const& day : split(name_and_days[1], ' ')) region.holidays[std::stoi(day)] = name_and_days[0];
  }
  return region;
}

weekday_set parse_weekend(std::string_view days) {
  weekday_set weekend;
  if (lower_case(days) == "none") return weekend;
  for (auto const& word : split(lower_case(days), ',')) {
    int day = 0;
    while (day < 7 && (word.size() < 2 || !lower_case(weekday_name(day)).starts_with(word))) ++day;
    if (day == 7) throw call_error(in_quotes(word) + " is not a day of the week", "Write, say, --weekend thu,fri.");
    weekend.set(day);
  }
  return weekend;
}

std::string_view weekday_name(int weekday) {
  constexpr std::array names{"Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"};
  return names.at(weekday);
}

std::string_view month_name(int month) {
  constexpr std::array names{"January", "February", "March",     "April",   "May",      "June",
                             "July",    "August",   "September", "October", "November", "December"};
  return names.at(month - 1);
}

}  // namespace tripcast
