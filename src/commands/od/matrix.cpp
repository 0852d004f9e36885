#include <algorithm>
#include <format>
#include <numeric>

#include "commands/od/commands.h"
#include "commands/od/inputs.h"
#include "commands/od/pages.h"
#include "commands/od/trip_records.h"
#include "commands/options.h"
#include "core/files.h"
#include "core/text.h"
#include "io/holidays.h"
#include "io/table_writer.h"
#include "report/charts.h"

namespace tripcast::commands {
namespace {

// The days to count. The trips of the others are dropped, by cause.
std::set<epoch_day> choose_days(trip_records& records, call const& job) {
  auto const days = calendar_of(job);
  auto const kind = job.args.text("days");
  auto const first = date_of(job.args, "from"), last = date_of(job.args, "to");
  bool const is_mean = !job.args.has("slot");  // a table with dates keeps holidays and part days
  auto const incomplete = is_mean ? od::incomplete_days(records.all_by_day, days) : std::map<epoch_day, std::string>{};
  std::set<epoch_day> chosen;
  for (auto const& [day, hours] : records.all_by_day) {
    if (day < first.value_or(day) || day > last.value_or(day)) continue;
    if (kind != "all" && days.is_weekend(day) != (kind == "weekends")) continue;
    if (days.is_holiday(day) && (is_mean || kind != "all")) {
      records.log.notes.push_back(date_text(day) + " is a holiday, left out");
    } else if (incomplete.contains(day)) {
      records.log.drop(incomplete.at(day), records.zoned_by_day[day], date_text(day));
      records.log.notes.push_back(date_text(day) + " is not whole, left out");
    } else {
      chosen.insert(day);
    }
  }
  if (records.log.notes.size() > 12) records.log.notes.resize(12), records.log.notes.emplace_back("and more days");
  if (chosen.empty()) {
    throw input_error(
        records.log.file,
        std::format("it has no trip on the chosen days; its own run from {} to {}",
                    date_text(records.all_by_day.begin()->first), date_text(records.all_by_day.rbegin()->first)),
        "Check --days, --from and --to.");
  }
  io::warn_if_uncovered(days, *chosen.begin(), *chosen.rbegin(), job.context);
  return chosen;
}

table_stream flow_table(std::vector<od::trip_counter::cell> cells, id_pool const& zones) {
  constexpr std::size_t batch_rows = 1 << 16;
  std::ranges::sort(cells, {}, [](auto const& cell) { return std::tuple(cell.time, cell.origin, cell.destination); });
  auto columns = matrix_columns(zones, false);
  columns.insert(columns.begin(), {"time", column_type::clock_time});
  auto const parts = cells.size() / batch_rows + 1;
  return {std::move(columns), parts, [all = std::move(cells)](table& batch, std::size_t part) {
            for (std::size_t i = part * batch_rows; i < std::min(all.size(), (part + 1) * batch_rows); ++i) {
              batch[0].integers.push_back(all[i].time);
              batch[1].add_id(all[i].origin);
              batch[2].add_id(all[i].destination);
              batch[3].numbers.push_back(all[i].trips);
            }
          }};
}

void draw(report::page& page, std::shared_ptr<trip_matrix const> const& mean, geo::zones const* zones,
          arguments const& args) {
  if (zones != nullptr) {
    add_matrix_sections(page, {"mean day", rows_of(mean)}, {}, *zones, nullptr, args);
    return;
  }
  std::vector<double> by_hour(hours_per_day);
  for (auto const& cell : mean->cells) by_hour[cell.hour] += cell.trips;
  page.add("Trips by hour", "On the mean day. With --zones this page also has maps.",
           report::histogram({"hour of the day", "trips"}, 1, by_hour));
}

result run_matrix(call const& job) {
  int const slot = job.args.has("slot") ? slot_seconds_of(job.args.text("slot")) : 0;
  if (slot > 0 && !is_held_name(job.args.text("out")) &&
      std::ranges::count(io::table_extensions(), extension_of(job.args.text("out"))) == 0) {
    throw call_error("with --slot the result is a table with dates, not a matrix",
                     "End --out in " + listed(io::table_extensions()) + ".");
  }
  auto const zones = read_zones(job);
  od::trip_counter counter(job.context);
  auto records = read_trip_records(zones.get(), counter, job);
  auto const days = choose_days(records, job);
  job.context.record(records.log);
  auto const time_of = [slot](epoch_seconds start) {
    return slot > 0 ? start - second_of_day(start) % slot : hour_of(start) * seconds_per_hour;
  };
  auto sums = counter.count(days, time_of, job.args.has("min-devices") ? job.args.whole_number("min-devices") : 0);

  auto const mean = std::make_shared<trip_matrix>(records.zones, true);
  auto const new_index = mean->zones.sort();
  double trips = 0;
  for (auto& cell : sums.cells) {
    cell = {cell.time, new_index[cell.origin], new_index[cell.destination], cell.trips};
    trips += cell.trips;
    if (slot == 0 || job.args.has("report"))
      mean->cells.push_back(
          {cell.origin, cell.destination, hour_of(cell.time), cell.trips / static_cast<double>(days.size())});
  }
  mean->tidy();
  json summary{{"finding", std::format("Counted {} trips on {} from {} to {}: {} a day.", readable(trips),
                                       counted(days.size(), "day"), date_text(*days.begin()), date_text(*days.rbegin()),
                                       readable(trips / static_cast<double>(days.size())))},
               {"days", days.size()},
               {"trips", trips},
               {"zones", mean->zones.size()},
               {"cells_with_trips", sums.cells.size()}};
  if (job.args.has("min-devices"))
    summary.update({{"suppressed_cells", sums.suppressed_cells}, {"suppressed_trips", sums.suppressed_trips}});
  if (slot == 0) summary["next"] = "Give it to `tripcast od fit` as --probe.";
  result made{io::matrix_output{rows_of(mean), false, zones}, [summary] { return summary; },
              [=](report::page& page) { draw(page, mean, zones.get(), job.args); }};
  if (slot > 0) made.product = flow_table(std::move(sums.cells), mean->zones);
  return made;
}

}  // namespace

command od_matrix() {
  return {
      "od",
      "matrix",
      "Count trips into the matrix of a mean day",
      "Takes the output of `od trips`, or taxi and bike-share records with zone ids or coordinates. The mean is over "
      "the days that have records: "
      "holidays, days with none, stray dates and a first or last day that is cut short are left out.",
      std::vector{
          input("trips", "files or quoted patterns with start, and origin, destination or o_lat, o_lon, d_lat, d_lon")
              .repeated(),
          zones_option(), choice_option("days", "which days to count", {"all", "weekdays", "weekends"}),
          text_option("from", "DATE", "the first day to count"), text_option("to", "DATE", "the last day to count"),
          text_option("slot", "LENGTH",
                      "keep the dates, and write time, origin, destination, trips in slots such as 15m"),
          whole_option("min-devices", "suppress cells that fewer devices than this travel", "", 1, 1e9)} +
          calendar_options() + std::vector{out_option("the matrix", io::matrix_extensions()), centre_option()} +
          report_options(),
      io::matrix_extensions(),
      run_matrix};
}

}  // namespace tripcast::commands
