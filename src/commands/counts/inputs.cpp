#include "commands/counts/inputs.h"

#include <format>
#include <numeric>
#include <set>

#include "core/text.h"
#include "io/day_tables.h"
#include "io/holidays.h"

namespace tripcast::commands {
namespace {

void warn_of_lost_sensors(counted_network const& network, run_context& context) {
  std::vector<std::string> stuck, silent;
  for (id_index sensor = 0; sensor < network.sensors.size(); ++sensor) {
    if (network.past.habits[sensor].is_always_stuck != 0) stuck.push_back(in_quotes(network.sensors[sensor]));
    if (!network.past.has_counts(sensor)) silent.push_back(in_quotes(network.sensors[sensor]));
  }
  if (!stuck.empty())
    context.warn("stuck throughout, so any forecast is of the reading and not of traffic: " + listed(stuck, 5));
  if (!silent.empty()) context.warn("left out for want of any sound count: " + listed(silent, 5));
}

}  // namespace

std::vector<option> count_reading_options() {
  return {
      flag_option("slot-end", "the files' times are the ends of their slots"),
      choice_option("files", "what several files hold if none names a sensor", {"auto", "one-sensor", "own-sensors"})};
}

std::vector<option> count_file_options() {
  return std::vector{input("counts", "files or globs of counts, in any usual layout").repeated()} +
         count_reading_options();
}

io::count_reading count_reading_of(arguments const& args) {
  using enum io::count_reading::lone_series;
  return {args.has("slot-end"), args.text("files") == "auto"         ? open
                                : args.text("files") == "one-sensor" ? one_sensor
                                                                     : own_sensors};
}

std::vector<option> day_fact_options() {
  return calendar_options() +
         std::vector{path_option("weather", "date or time, and numeric columns such as rain; wild values are capped"),
                     path_option("events", "date, name: matches, fairs, school holidays")};
}

day_facts day_facts_of(call const& job, calendar days) {
  day_facts facts{std::move(days)};
  if (job.args.has("weather")) io::read_weather(job.args.text("weather"), facts, job.files);
  if (job.args.has("events")) io::read_events(job.args.text("events"), facts, job.files);
  return facts;
}

option patterns_option() {
  return whole_option("patterns", "how many day patterns (default: by cross-validation)", "", 1, 50);
}

option faults_option() { return table_option("faults", "every fault: sensor, fault, from, to, periods, size"); }

counted_network read_network(call const& job, bool keeps_flows) {
  counted_network network{.facts = day_facts_of(job, calendar_of(job))};
  auto const series = io::read_counts<float>(job.args.all("counts"), count_reading_of(job.args), job.files);
  job.files.require_columns_used();
  auto const& days = network.facts.days;
  job.context.amend_last_input([&](input_log& log) {
    auto const [first, end] = counts::days_spanned(series, log);
    network.flows = {series.sensors.size(), counts::periods_for(series.usual_slot_seconds()), first, end};
    std::vector<id_index> rows(series.sensors.size());
    std::iota(rows.begin(), rows.end(), 0);
    counts::add_up_slots(series, rows, network.flows, log, job.context);
  });
  io::warn_if_uncovered(days, network.flows.first_day, network.flows.end_day - 1, job.context);
  if (network.flows.days() < 14) job.context.warn("with under two weeks of counts, weekdays stand in for each other");
  network.sensors = series.sensors;
  network.past = counts::screen_history(keeps_flows ? network.flows : std::move(network.flows), days, job.context);
  network.slots = counts::learn_slot_shares(series, network.past.roots, days, job.context);
  warn_of_lost_sensors(network, job.context);
  return network;
}

json describe(counted_network const& network) {
  json faults = json::array();
  for (std::size_t kind = 0; kind < counts::fault_names.size(); ++kind) {
    std::set<id_index> sensors;
    std::size_t spells = 0, periods = 0;
    for (auto const& fault : network.past.faults) {
      if (static_cast<std::size_t>(fault.kind) == kind)
        ++spells, periods += fault.periods, sensors.insert(fault.sensor);
    }
    faults.push_back({{"fault", counts::fault_names.at(kind)},
                      {"sensors", sensors.size()},
                      {"spells", spells},
                      {"periods_screened_out", periods}});
  }
  return {{"sensors", network.sensors.size()},
          {"first_day", date_text(network.past.roots.first_day)},
          {"last_day", date_text(network.past.roots.end_day - 1)},
          {"slot_minutes", network.slots.slot_seconds / 60.0},
          {"faults", faults}};
}

table_stream fault_table(counted_network const& network) {
  table columns{text_column("sensor", network.sensors.names()),
                text_column("fault", {counts::fault_names.begin(), counts::fault_names.end()}),
                {"from", column_type::clock_time},
                {"to", column_type::clock_time},
                {"periods", column_type::integer},
                {"size"}};
  for (auto const& fault : network.past.faults) {
    std::array<std::int64_t, 5> const cells{fault.sensor, static_cast<int>(fault.kind), fault.from, fault.to,
                                            static_cast<std::int64_t>(fault.periods)};
    for (std::size_t j = 0; j < cells.size(); ++j) columns[j].integers.push_back(cells.at(j));
    columns.back().numbers.push_back(std::round(100.0 * fault.size) / 100);
  }
  return table_stream(columns);
}

std::string flow_unit(std::size_t periods) {
  return periods == hours_per_day ? "count an hour"
         : periods == 1           ? "count a day"
                                  : std::format("count in {} minutes", 1440 / periods);
}

}  // namespace tripcast::commands
