#pragma once

#include <string>

#include "core/calendar.h"
#include "io/session.h"

namespace tripcast::io {

// `holidays` is a table of dates, a region code or empty. `weekend`, if not empty, overrides the region's.
calendar read_calendar(std::string const& holidays, std::string const& weekend, session& reading);

// Warns if the calendar's holidays are not known for all of these days.
void warn_if_uncovered(calendar const& days, epoch_day first, epoch_day last, run_context& context);

}  // namespace tripcast::io
