#include "core/clock.h"

#include <format>
#include <vector>

#include "core/error.h"
#include "core/text.h"

namespace tripcast {
namespace {

namespace chrono = std::chrono;

chrono::year_month_day to_chrono(civil_date date) { return chrono::year(date.year) / date.month / date.day; }

chrono::time_zone const* find_zone(std::string const& name) {
  try {
    return chrono::locate_zone(name);
  } catch (std::runtime_error const&) {
    std::vector<std::string> known;
    for (auto const& zone : chrono::get_tzdb().zones) known.emplace_back(zone.name());
    throw call_error("there is no time zone " + in_quotes(name),
                     "Give an IANA name such as Europe/Berlin." + suggestion(name, known));
  }
}

}  // namespace

civil_date civil(epoch_day day) {
  chrono::year_month_day const date{chrono::sys_days{chrono::days{day}}};
  return {int{date.year()}, static_cast<int>(unsigned{date.month()}), static_cast<int>(unsigned{date.day()})};
}

epoch_day day_from(civil_date date) {
  return static_cast<epoch_day>(chrono::sys_days{to_chrono(date)}.time_since_epoch().count());
}

bool exists(civil_date date) {
  return date.year >= 1800 && date.year < 2300 && date.month <= 12 && date.day <= 31 && to_chrono(date).ok();
}

std::string date_text(epoch_day day) {
  auto const date = civil(day);
  return std::format("{:04}-{:02}-{:02}", date.year, date.month, date.day);
}

std::string time_text(epoch_seconds time) {
  int const second = second_of_day(time);
  return std::format("{} {:02}:{:02}:{:02}", date_text(day_of(time)), second / 3600, second / 60 % 60, second % 60);
}

local_clock::local_clock(std::string const& zone_name) : zone_(find_zone(zone_name)) {}

void local_clock::remember(chrono::sys_info const& period) {
  begin_ = period.begin.time_since_epoch().count();
  end_ = period.end.time_since_epoch().count();
  offset_ = period.offset.count();
}

epoch_seconds local_clock::to_local(epoch_seconds instant) {
  if (instant < begin_ || instant >= end_) remember(zone_->get_info(chrono::sys_seconds{chrono::seconds{instant}}));
  return instant + offset_;
}

epoch_seconds local_clock::to_instant(epoch_seconds local) {
  bool const is_well_inside = local - seconds_per_day > begin_ && local + seconds_per_day < end_;
  if (!is_well_inside) remember(zone_->get_info(chrono::local_seconds{chrono::seconds{local}}).first);
  return local - offset_;
}

}  // namespace tripcast
