#include "commands/eta/arrivals_page.h"

#include <algorithm>
#include <map>

#include "core/statistics.h"
#include "report/charts.h"

namespace tripcast::commands {
namespace {

void add_outcomes(report::page& page, input_log const& reports) {
  std::vector<std::string> labels{"matched"};
  std::vector values{static_cast<double>(reports.rows - reports.dropped_rows())};
  for (auto const& [cause, tally] : reports.dropped)
    labels.push_back(cause), values.push_back(static_cast<double>(tally.rows));
  page.add("What became of the reports",
           "Some loss is normal: a vehicle that waits or drives to its first stop is not on its route.",
           report::bars("reports", labels, values));
}

void add_least_observed(report::page& page, std::map<id_index, running_mean> const& by_stop,
                        geo::timetable const& feed) {
  constexpr std::size_t most_shown = 12;
  std::vector<std::pair<id_index, running_mean>> stops(std::from_range, by_stop);
  std::ranges::stable_sort(stops, {}, [](auto const& one) { return one.second.sum - 100 * one.second.weight; });
  json rows = json::array();
  for (auto const& [stop, seen] : stops | std::views::take(most_shown))
    rows.push_back({{"stop", feed.stops[stop].name + " (" + feed.stop_ids[stop] + ")"},
                    {"calls", seen.weight},
                    {"observed, %", seen.value()}});
  page.add("The stops most often missed",
           "Away from the ends of a route, suspect the stop's position, or try a wider --radius.", report::table(rows));
}

}  // namespace

void draw_arrivals(report::page& page, input_log const& reports, std::span<eta::track const> runs,
                   geo::timetable const& feed) {
  struct route_record {
    std::size_t runs = 0;
    running_mean seen;
    std::vector<float> delays;
  };
  std::map<std::string, route_record> by_route;
  std::map<id_index, running_mean> by_stop;
  local_clock clock(feed.timezone);
  for (auto const& run : runs) {
    auto const& trip = feed.trips[run.trip];
    auto& route = by_route[feed.route_ids[trip.route]];
    ++route.runs;
    auto const origin = geo::origin_of(run.day, clock);
    for (auto const& [call, own] : std::views::zip(trip.calls, run.stops)) {
      for (auto* seen : {&route.seen, &by_stop[call.stop]}) seen->add(own.known != 0 ? 100 : 0);
      if (own.arrival != 0 && run.start_time == eta::no_start)
        route.delays.push_back(static_cast<float>(own.arrival - origin - call.arrival) / 60);
    }
  }
  json rows = json::array();
  for (auto& [name, route] : by_route) {
    rows.push_back({{"route", name},
                    {"runs", route.runs},
                    {"stops observed, %", route.seen.value()},
                    {"median delay, minutes", median(route.delays)},
                    {"one in ten is later than", quantile(route.delays, 0.9)}});
  }
  page.add("By route", "Of the runs that were found. Delays are against the timetable.", report::table(rows));
  add_outcomes(page, reports);
  add_least_observed(page, by_stop, feed);
}

}  // namespace tripcast::commands
