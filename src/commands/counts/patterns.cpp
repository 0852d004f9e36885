#include <format>

#include "commands/counts/commands.h"
#include "commands/counts/pages.h"
#include "core/json_table.h"
#include "core/text.h"
#include "counts/factors.h"
#include "io/table_writer.h"

namespace tripcast::commands {
namespace {

json factor_rows(counted_network const& network, run_context const& context) {
  json rows = json::array();
  auto const short_name = [](std::string_view name) { return lower_case(name.substr(0, 3)); };
  for (auto const& one : counts::traffic_factors(network.past, network.slots, network.facts.days, context)) {
    json row{{"sensor", network.sensors[rows.size()]},
             {"days", one.days},
             {"months", one.months},
             {"aadt", one.aadt},
             {"peak_hour", one.peak_hour},
             {"peak_hour_share", one.peak_hour_share},
             {"peak_hour_factor", one.peak_hour_factor},
             {"k30", one.k30}};
    for (int weekday = 0; weekday < 7; ++weekday) row[short_name(weekday_name(weekday))] = one.weekdays.at(weekday);
    for (int month = 0; month < 12; ++month) row[short_name(month_name(month + 1))] = one.by_month.at(month);
    rows.push_back(std::move(row));
  }
  return rows;
}

table_stream day_table(counts::day_patterns const& patterns, json const& named) {
  json rows = json::array();
  for (std::size_t i = 0; i < patterns.days.size(); ++i) {
    rows.push_back({{"date", patterns.days[i]},
                    {"pattern", patterns.labels[i] + 1},
                    {"name", named[patterns.labels[i]]["name"]},
                    {"predicted", patterns.test.predicted[i] + 1},
                    {"oddness", std::round(100 * patterns.oddness[i]) / 100}});
  }
  auto columns = columns_like(rows[0]);
  columns[0].type = column_type::date;
  return table_of(rows, columns);
}

result run_patterns(call const& job) {
  auto const network = std::make_shared<counted_network const>(read_network(job));
  std::size_t const wanted = job.args.has("patterns") ? job.args.whole_number("patterns") : 0;
  auto const patterns = std::make_shared<counts::day_patterns const>(
      counts::find_patterns({network->past, network->facts, wanted, job.context}, counts::classifier_kind::forest));
  auto const named = pattern_rows(*patterns, network->facts.days), odd = unusual_days(*patterns, network->facts);
  json summary{
      {"finding", std::format("{} fall into {}; the calendar alone tells the right one on {:.0f}% of days. {} unusual.",
                              counted(patterns->days.size(), "day"), counted(patterns->count, "pattern"),
                              100 * patterns->test.test_accuracy,
                              counted(odd.size(), "day") + (odd.size() == 1 ? " is" : " are"))},
      {"patterns", named},
      {"unusual_days", odd}};
  summary.update(describe(*network));
  summary["next"] = "`tripcast counts evaluate` tests forecasts of these counts.";
  auto const page = [network, patterns, job](report::page& report) {
    add_pattern_sections(report, *patterns, *network, job.context);
    auto factors = factor_rows(*network, job.context);
    if (factors.size() > 300) factors.erase(factors.begin() + 300, factors.end());
    report.add("AADT and factors",
               "Over each sensor's latest 365 days, for up to 300 sensors; --factors writes all. A weekday's or "
               "month's factor is its mean day over the AADT.",
               report::table(factors));
    add_fault_sections(report, *network);
  };
  auto const factor_table = [network, job] {
    auto const rows = factor_rows(*network, job.context);
    return table_of(rows, columns_like(rows[0]));
  };
  return {day_table(*patterns, named),
          [summary] { return summary; },
          page,
          {{"factors", factor_table}, {"faults", [network] { return fault_table(*network); }}}};
}

}  // namespace

command counts_patterns() {
  return {"counts",
          "patterns",
          "Find the kinds of day that a road network has",
          "Screens faults, clusters whole days across all sensors, names each pattern and lists the unusual days. "
          "Writes date, pattern, name, "
          "predicted (the pattern that the calendar gives) and oddness.",
          count_file_options() + day_fact_options() +
              std::vector{patterns_option(), out_option("each day's pattern", io::table_extensions()),
                          table_option("factors", "each sensor's AADT and its weekday, month and peak-hour factors"),
                          faults_option()} +
              report_options(),
          io::table_extensions(),
          run_patterns};
}

}  // namespace tripcast::commands
