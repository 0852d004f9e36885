#pragma once

// Charts of many series, or of many days.

#include "core/clock.h"
#include "report/charts.h"

namespace tripcast::report {

struct choice {
  std::string name;
  std::vector<series> lines;
  std::vector<double> low, high;  // a band, if not empty
};
// Lines for whichever choice the reader picks. If `is_time`, x is in epoch_seconds.
json picker(axes const& names, std::span<double const> x, bool is_time, std::vector<choice> const& choices);

struct path_choice {
  std::string name;
  std::vector<std::vector<double>> paths;  // x, y, x, y, ...
};
// Many thin lines, for whichever choice the reader picks.
json paths(axes const& names, std::vector<path_choice> const& choices);

// A coloured cell for each row and column.
json heat_table(axes const& names, std::string const& unit, std::vector<std::string> const& columns,
                std::vector<series> const& rows);

// A calendar for each series and year. Values are indices into `categories`, and go with `days`.
json calendars(std::span<epoch_day const> days, std::vector<std::string> const& categories,
               std::vector<series> const& all);

}  // namespace tripcast::report
