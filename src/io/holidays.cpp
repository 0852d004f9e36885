#include "io/holidays.h"

#include <format>

#include "core/files.h"
#include "core/text.h"
#include "io/table_reader.h"

namespace tripcast::io {
namespace {

calendar read_holiday_table(std::string const& path, session& reading) {
  id_pool names;
  table_reader rows(
      {path},
      {{"date", value_kind::local_time, {"day", "ds"}},
       role{"name", value_kind::id, {"holiday", "holiday_name", "description"}, &names}.optional().or_blank()},
      reading);
  calendar days;
  while (rows.next()) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      std::string const name = rows.has(1) && rows.ids(1)[i] != no_id ? names[rows.ids(1)[i]] : "Holiday";
      auto const [entry, is_new] = days.holidays.emplace(day_of(rows.times(0)[i]), name);
      entry->second = std::min(entry->second, name);  // whichever row came first
    }
  }
  rows.finish(true);
  if (!days.holidays.empty()) {
    days.first_year = civil(days.holidays.begin()->first).year;
    days.last_year = civil(days.holidays.rbegin()->first).year;
  }
  return days;
}

}  // namespace

calendar read_calendar(std::string const& holidays, std::string const& weekend, session& reading) {
  calendar days;
  if (std::error_code unreadable; is_held_name(holidays) || std::filesystem::is_regular_file(holidays, unreadable)) {
    days = read_holiday_table(holidays, reading);
  } else if (auto region = region_calendar(holidays)) {
    days = std::move(*region);
  } else if (!holidays.empty()) {
    throw call_error("--holidays " + in_quotes(holidays) + " is neither a file nor a region code",
                     "Give a table with a date column, or an ISO 3166 code such as US, IR or DE-NW.");
  }
  if (!weekend.empty()) days.weekend = parse_weekend(weekend);
  return days;
}

void warn_if_uncovered(calendar const& days, epoch_day first, epoch_day last, run_context& context) {
  if (civil(first).year >= days.first_year && civil(last).year <= days.last_year) return;
  context.warn(
      std::format("the holidays are known for {} to {}, but the days run from {} to {}; the others count as "
                  "ordinary days",
                  days.first_year, days.last_year, date_text(first), date_text(last)));
}

}  // namespace tripcast::io
