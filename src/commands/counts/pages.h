#pragma once

#include "commands/counts/inputs.h"
#include "counts/patterns.h"
#include "report/series_charts.h"

namespace tripcast::commands {

// Pages stay small by showing at most this many sensors and days.
constexpr std::size_t most_shown_sensors = 120;
constexpr int most_shown_days = 28;

// The wanted ones, or an even spread of them if they are too many.
std::vector<id_index> sensors_to_show(std::vector<std::uint8_t> const& is_wanted);
std::vector<double> period_times(epoch_day first, epoch_day end, std::size_t periods);
// `forecasts` is [day][sensor][period].
report::choice forecast_choice(std::string name, std::span<counts::root_forecast const> forecasts, std::size_t sensor,
                               std::size_t sensors, std::size_t periods);
// Over the days from `first` to before `end`; unknown where the grid has none.
report::series counted_flows(counts::flow_grid const& roots, std::size_t sensor, epoch_day first, epoch_day end);

void add_fault_sections(report::page& page, counted_network const& network);
void add_pattern_sections(report::page& page, counts::day_patterns const& patterns, counted_network const& network,
                          run_context const& context);

json pattern_rows(counts::day_patterns const& patterns, calendar const& days);
// The oddest first.
json unusual_days(counts::day_patterns const& patterns, day_facts const& facts);

}  // namespace tripcast::commands
