#pragma once

#include "core/input_log.h"
#include "eta/matcher.h"
#include "report/page.h"

namespace tripcast::commands {

// What became of the reports, and which routes and stops the passages cover.
void draw_arrivals(report::page& page, input_log const& reports, std::span<eta::track const> runs,
                   geo::timetable const& feed);

}  // namespace tripcast::commands
