#include "commands/counts/pages.h"

#include <algorithm>
#include <format>
#include <numeric>

#include "core/parallel.h"
#include "core/statistics.h"
#include "core/text.h"

namespace tripcast::commands {
namespace {

// A row for each of the sensors that lose the most, and a column for each span of days.
void add_fault_map(report::page& page, counted_network const& network) {
  constexpr std::size_t most_rows = 32, most_columns = 160;
  auto const& roots = network.past.roots;
  std::size_t const span = roots.days() <= most_columns ? 1 : 7 * block_count(roots.days(), 7 * most_columns),
                    spans = block_count(roots.days(), span);
  std::vector<report::series> rows;
  std::vector<running_mean> whole(spans);
  for (id_index sensor = 0; sensor < roots.sensors; ++sensor) {
    std::vector<running_mean> lost(spans);
    for (std::size_t i = 0; i < roots.days(); ++i) {
      auto const known = counts::known_values(roots.at(sensor, static_cast<epoch_day>(roots.first_day + i)));
      double const share = network.past.habits[sensor].is_always_stuck != 0
                               ? 100
                               : 100 - 100.0 * static_cast<double>(known) / static_cast<double>(roots.periods);
      lost[i / span].add(share);
      whole[i / span].add(share);
    }
    rows.push_back({network.sensors[sensor]});
    std::ranges::transform(lost, std::back_inserter(rows.back().values), &running_mean::value);
  }
  std::ranges::stable_sort(rows, std::greater{},
                           [](auto const& row) { return std::reduce(row.values.begin(), row.values.end()); });
  rows.resize(std::min(rows.size(), most_rows));
  if (roots.sensors > 1)
    std::ranges::transform(whole, std::back_inserter(rows.insert(rows.begin(), {"All sensors"})->values),
                           &running_mean::value);
  std::vector<std::string> columns(spans);
  for (std::size_t i = 0; i < spans; ++i) columns[i] = date_text(static_cast<epoch_day>(roots.first_day + i * span));
  page.add("Data faults over time",
           std::format("The share of periods that are missing or faulty{}.",
                       roots.sensors > most_rows ? ", for the sensors that lose the most" : ""),
           report::heat_table({"date", ""}, "% lost", columns, rows));
}

}  // namespace

std::vector<id_index> sensors_to_show(std::vector<std::uint8_t> const& is_wanted) {
  std::size_t const stride =
      block_count(std::max<std::size_t>(1, std::ranges::count(is_wanted, 1)), most_shown_sensors);
  std::vector<id_index> shown;
  for (id_index sensor = 0, seen = 0; sensor < is_wanted.size(); ++sensor) {
    if (is_wanted[sensor] != 0 && seen++ % stride == 0) shown.push_back(sensor);
  }
  return shown;
}

std::vector<double> period_times(epoch_day first, epoch_day end, std::size_t periods) {
  std::vector<double> times;
  for (auto time = midnight_of(first); time < midnight_of(end); time += seconds_per_day / static_cast<int>(periods))
    times.push_back(static_cast<double>(time));
  return times;
}

report::choice forecast_choice(std::string name, std::span<counts::root_forecast const> forecasts, std::size_t sensor,
                               std::size_t sensors, std::size_t periods) {
  report::choice choice{std::move(name), {{"forecast"}}};
  auto const flow = [](float root) { return root > 0 ? std::round(root * root) : 0; };
  for (std::size_t first = sensor * periods; first < forecasts.size(); first += sensors * periods) {
    for (auto const [root, low, high] : forecasts.subspan(first, periods)) {
      choice.lines[0].values.push_back(flow(root));
      choice.low.push_back(flow(root + low));
      choice.high.push_back(flow(root + high));
    }
  }
  return choice;
}

report::series counted_flows(counts::flow_grid const& roots, std::size_t sensor, epoch_day first, epoch_day end) {
  report::series flows{"counted"};
  for (auto day = first; day < end; ++day) {
    for (std::size_t p = 0; p < roots.periods; ++p)
      flows.values.push_back(roots.has(day) ? std::round(std::pow(roots.at(sensor, day)[p], 2)) : no_number);
  }
  return flows;
}

void add_fault_sections(report::page& page, counted_network const& network) {
  add_fault_map(page, network);
  auto faults = network.past.faults;
  std::ranges::stable_sort(faults, std::greater{}, [](auto const& fault) { return fault.to - fault.from; });
  json rows = json::array();
  for (auto const& fault : faults | std::views::take(100)) {
    bool const is_shift = fault.kind == counts::fault_kind::level_shift;
    rows.push_back(
        {{"sensor", network.sensors[fault.sensor]},
         {"fault", counts::fault_names.at(static_cast<std::size_t>(fault.kind))},
         {"from", time_text(fault.from).substr(0, 16)},
         {"to", time_text(fault.to).substr(0, 16)},
         {"seen", is_shift ? std::format("{:+.0f}%", 100 * (fault.size - 1)) : "reads " + readable(fault.size)}});
  }
  if (!rows.empty())
    page.add("The longest faults",
             "A level shift is allowed for; the others are screened out. --faults writes them all.",
             report::table(rows));
}

json pattern_rows(counts::day_patterns const& patterns, calendar const& days) {
  json rows = json::array();
  for (auto const& name : counts::pattern_names(patterns, days)) {
    auto const label = static_cast<int>(rows.size());
    rows.push_back({{"pattern", label + 1},
                    {"name", name},
                    {"days", std::ranges::count(patterns.labels, label)},
                    {"representative_day", date_text(patterns.representatives[label])}});
  }
  return rows;
}

json unusual_days(counts::day_patterns const& patterns, day_facts const& facts) {
  std::vector<std::size_t> order(patterns.days.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{}, [&](auto i) { return patterns.oddness[i]; });
  json rows = json::array();
  for (auto const i : order) {
    if (patterns.oddness[i] < counts::day_patterns::least_unusual) break;
    auto const day = patterns.days[i];
    rows.push_back({{"date", date_text(day)},
                    {"weekday", weekday_name(weekday_of(day))},
                    {"oddness", patterns.oddness[i]},
                    {"known_as", facts.days.is_holiday(day)   ? facts.days.holidays.at(day)
                                 : facts.events.contains(day) ? *facts.events.at(day).begin()
                                                              : ""}});
  }
  return rows;
}

void add_pattern_sections(report::page& page, counts::day_patterns const& patterns, counted_network const& network,
                          run_context const& context) {
  auto const& days = network.facts.days;
  auto const names = counts::pattern_names(patterns, days);
  page.add(
      "The pattern of each day",
      "Above, as the counts show it. Below, as the calendar predicts it when that day is hidden.",
      report::calendars(patterns.days, names,
                        {{"From the counts", {patterns.labels.begin(), patterns.labels.end()}},
                         {"From the calendar", {patterns.test.predicted.begin(), patterns.test.predicted.end()}}}));
  std::size_t const sensors = network.sensors.size(), periods = network.past.roots.periods;
  auto const roots = counts::pattern_roots(patterns, network.past, days, context);
  std::vector<report::series> profiles;
  for (std::size_t label = 0; label < patterns.count; ++label) {
    auto& [name, flows] = profiles.emplace_back(std::format("{}", label + 1), std::vector<double>(periods));
    for (std::size_t i = 0; i < sensors * periods; ++i)
      flows[i % periods] += std::pow(roots[label * sensors * periods + i], 2) / static_cast<double>(sensors);
  }
  auto hours = period_times(0, 1, periods);
  for (auto& hour : hours) hour /= seconds_per_hour;
  if (periods > 1)
    page.add("Pattern profiles", "The mean sensor on each pattern's days, numbered as in the calendar.",
             report::lines({"hour of the day", flow_unit(periods)}, hours, profiles));
  if (!patterns.errors.empty()) {
    page.add("How many patterns",
             "The error of forecasts on hidden days. The fewest patterns within 1% of the best are taken.",
             report::lines({"patterns", "root mean square GEH"}, patterns.counts_tried, {{"error", patterns.errors}}));
  }
  page.add("The patterns", "A representative day is the real day nearest to the pattern's mean.",
           report::table(pattern_rows(patterns, days)));
  if (auto const odd = unusual_days(patterns, network.facts); !odd.empty()) {
    page.add("Unusual days",
             "Oddness is the distance from the pattern that the calendar predicts, as a multiple of a typical day's.",
             report::table(odd));
  }
}

}  // namespace tripcast::commands
