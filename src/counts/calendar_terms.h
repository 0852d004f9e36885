#pragma once

#include <string>
#include <vector>

#include "counts/day_inputs.h"

namespace tripcast::counts {

// Terms of one family share a prior variance. Those from `this_week` on never recur: they keep a passing spell from
// being learnt as a season.
enum class term_family {
  weekday,
  season,
  season_by_day,
  fortnight,
  week_of_year,
  easter_week,
  holiday,
  named_holiday,
  near_holiday,
  near_named_holiday,
  fixed_date,
  turn_of_year,
  weather,
  event,
  this_week,
  this_month,
  this_year
};
constexpr std::size_t family_count = 17;

struct calendar_term {
  term_family family;
  std::string name;
  float value;
};

// What the calendar says of a day.
std::vector<calendar_term> calendar_terms(epoch_day day, day_facts const& facts, day_inputs const& inputs);

// A holiday, a day next to one, or the turn of the year: harder to forecast than the rest.
bool is_special(epoch_day day, calendar const& days);

epoch_day easter_sunday(int year);

}  // namespace tripcast::counts
