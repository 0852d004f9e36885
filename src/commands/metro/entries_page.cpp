#include "commands/metro/entries_page.h"

#include <format>

#include "core/table.h"
#include "report/series_charts.h"

namespace tripcast::commands {

void add_entries_picker(report::page& page, metro::observed const& known, std::span<std::string const> labels,
                        std::int64_t first, std::span<metro::entries_forecast const> forecasts,
                        std::string const& caption) {
  auto const& clock = known.settings.clock;
  std::size_t const stations = known.stations();
  std::vector<report::choice> choices;
  for (auto const& label : labels) choices.push_back({label, {{"forecast"}, {"counted"}}});
  std::vector<double> times;
  auto const add = [&](std::size_t station, double forecast, double counted, double low, double high) {
    choices[station].lines[0].values.push_back(std::round(forecast));
    choices[station].lines[1].values.push_back(counted);
    choices[station].low.push_back(std::round(low));
    choices[station].high.push_back(std::round(high));
  };
  for (std::size_t i = 0; i < std::min<std::size_t>(forecasts.size() / stations, most_slots_shown(stations)); ++i) {
    auto const slot = first + static_cast<std::int64_t>(i);
    if (i > 0 && clock.time_of(slot) != clock.time_of(slot - 1) + clock.slot_seconds) {  // lines break for the night
      times.push_back(times.back() + clock.slot_seconds);
      for (std::size_t station = 0; station < stations; ++station)
        add(station, no_number, no_number, no_number, no_number);
    }
    times.push_back(static_cast<double>(clock.time_of(slot)));
    auto const counted = known.flows.entries_at(clock.time_of(slot));
    for (std::size_t station = 0; station < stations; ++station) {
      auto const [entries, low, high] = forecasts[i * stations + station];
      add(station, entries, counted.empty() ? no_number : counted[station], low, high);
    }
  }
  page.add("Each station's entries", caption,
           report::picker({"local time", std::format("entries in {} minutes", clock.slot_seconds / 60)}, times, true,
                          choices));
}

}  // namespace tripcast::commands
