#include "counts/calendar_terms.h"

#include <algorithm>
#include <cmath>
#include <format>

#include "core/text.h"

namespace tripcast::counts {
namespace {

using enum term_family;
constexpr double year_days = 365.2425;

// "Christmas Day (observed)" is Christmas Day. Of two holidays on one day, the first.
std::string bare_holiday(std::string const& name) {
  return lower_case(trimmed(name.substr(0, name.find_first_of("(;"))));
}

int days_from_new_year(epoch_day day) {
  auto const date = civil(day);
  return day - day_from({date.year + (date.month > 6 ? 1 : 0), 1, 1});
}

class term_list {
 public:
  term_list(epoch_day day, calendar const& days)
      : day_(day),
        days_(days),
        kind_(days.is_working_day(day) ? "work"
              : days.is_holiday(day)   ? "holiday"
                                       : "off") {}

  void add(term_family family, std::string const& name, float value = 1) {
    auto key = std::format("{} {}", static_cast<int>(family), name);
    if (value != 0 && std::ranges::count(terms, key, &calendar_term::name) == 0)
      terms.push_back({family, std::move(key), value});
  }

  // Two neighbouring knots share the day, so that the curve between them is a line.
  void add_between(term_family family, std::string const& name, double position, int knots_in_cycle = 1'000'000) {
    auto const knot = static_cast<int>(std::floor(position));
    auto const part = static_cast<float>(position - knot);
    add(family, std::format("{} {}", name, knot % knots_in_cycle), 1 - part);
    add(family, std::format("{} {}", name, (knot + 1) % knots_in_cycle), part);
  }

  void add_seasons() {
    double const years = day_ / year_days;
    int const like = days_.weekday_like(day_);
    bool const is_working = days_.is_working_day(day_);
    add(weekday, std::to_string(like));
    add_between(season, "all", 8 * years, 8);
    add_between(season_by_day, is_working ? "work" : std::to_string(like), 12 * years, 12);
    if (is_working && !days_.is_working_day(day_ + 1)) add_between(season_by_day, "eve", 6 * years, 6);
    if (!is_working) add_between(season_by_day, "off", 12 * years, 12);
    add_between(fortnight, "all", 26 * years, 26);
    if (!is_working) add_between(week_of_year, "off", 52 * years, 52);
    if (is_working) add_between(week_of_year, "of month", (civil(day_).day - 1) * 4 / 31.0, 4);  // pay days
    // School holidays keep to numbered weeks, or to Easter.
    epoch_day const thursday = day_ - weekday_of(day_) + 3;
    if (is_working) add(week_of_year, std::to_string((thursday - day_from({civil(thursday).year, 1, 1})) / 7));
    int const from_easter = day_ - easter_sunday(civil(day_).year);
    if (from_easter >= -8 && from_easter <= 7) add(easter_week, std::format("{} {}", is_working, from_easter <= 0));
    if (from_easter >= -52 && from_easter <= -47) add(near_named_holiday, std::format("carnival {}", from_easter));
    add(this_week, std::to_string(thursday));
    add_between(this_month, "", 8 * years);
    add_between(this_year, is_working ? "work" : "off", years);
  }

  void add_holidays() {
    std::string const own = days_.is_weekend(day_) ? "off" : "work";
    if (days_.is_holiday(day_)) {
      add(holiday, days_.is_weekend(day_) ? std::to_string(weekday_of(day_)) : own);
      add(named_holiday, own + " " + bare_holiday(days_.holidays.at(day_)));
      add(near_named_holiday, bare_holiday(days_.holidays.at(day_)));
      if (!days_.is_working_day(day_ + 1)) add(near_holiday, "holiday before a day off");
      if (!days_.is_working_day(day_ - 1)) add(near_holiday, "holiday after a day off");
      return;
    }
    if (days_.is_working_day(day_) && !days_.is_working_day(day_ - 1) && !days_.is_working_day(day_ + 1))
      add(holiday, "bridge");
    for (int const offset : {-2, -1, 1, 2, 3}) {
      auto const other = days_.holidays.find(day_ - offset);
      if (other == days_.holidays.end()) continue;
      add(near_holiday, std::format("{} {} {}", kind_, offset, days_.is_weekend(other->first)));
      add(near_named_holiday, std::format("{} {} {}", kind_, offset, bare_holiday(other->second)));
    }
  }

  void add_turn_of_year() {
    int const offset = days_from_new_year(day_);
    if (offset == -8 || offset == -1) {  // the eves, which few tables list
      add(fixed_date, std::format("{} {}", offset, days_.is_weekend(day_)));
      add(fixed_date, std::to_string(offset));
    }
    if (offset >= -6 && offset <= -1 && !days_.is_holiday(day_)) add(fixed_date, kind_ + " between the years");
    if (offset > -16 && offset < 8 && !days_.is_holiday(day_)) {
      add_between(turn_of_year, kind_, (offset + 16) / 3.0);
    }
  }

  std::vector<calendar_term> terms;

 private:
  epoch_day day_;
  calendar const& days_;
  std::string kind_;
};

}  // namespace

// The anonymous Gregorian computus.
epoch_day easter_sunday(int year) {
  int const golden = year % 19, century = year / 100, within = year % 100;
  int const moon = (19 * golden + century - century / 4 - (century - (century + 8) / 25 + 1) / 3 + 15) % 30;
  int const to_sunday = (32 + 2 * (century % 4) + 2 * (within / 4) - moon - within % 4) % 7;
  return day_from({year, 3, 22}) + moon + to_sunday - 7 * ((golden + 11 * moon + 22 * to_sunday) / 451);
}

std::vector<calendar_term> calendar_terms(epoch_day day, day_facts const& facts, day_inputs const& inputs) {
  term_list list(day, facts.days);
  list.add_seasons();
  list.add_holidays();
  list.add_turn_of_year();
  auto const values = inputs.on(day, facts);
  for (std::size_t i = 0; i < values.size(); ++i) {
    list.add(i < inputs.weather.size() ? weather : event, std::to_string(i), values[i]);
    if (i < inputs.weather.size() && !facts.days.is_working_day(day))
      list.add(weather, std::format("{} off", i), values[i]);
  }
  return std::move(list.terms);
}

bool is_special(epoch_day day, calendar const& days) {
  int const offset = days_from_new_year(day);
  return days.is_holiday(day - 1) || days.is_holiday(day) || days.is_holiday(day + 1) || (offset >= -9 && offset <= 2);
}

}  // namespace tripcast::counts
