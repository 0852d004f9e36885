#include <format>
#include <numeric>

#include "commands/eta/arrivals_page.h"
#include "commands/eta/commands.h"
#include "commands/eta/inputs.h"
#include "commands/eta/positions.h"
#include "core/parallel.h"
#include "core/text.h"
#include "io/gtfs.h"
#include "io/table_writer.h"

namespace tripcast::commands {
namespace {

constexpr std::size_t together = 512;  // runs in a batch

struct matched {
  geo::timetable feed;
  std::vector<eta::track> runs;
  id_pool starts;

  void add_rows(eta::track const& run, local_clock& clock, table& batch) const {
    auto const& trip = feed.trips[run.trip];
    bool const has_start = run.start_time != eta::no_start;
    auto const origin = geo::origin_of(run.day, clock) + (has_start ? run.start_time - trip.calls[0].departure : 0);
    auto const id = [](id_index index) { return index == no_id ? no_integer : index; };
    auto const instant = [](std::uint32_t time) { return time == 0 ? no_integer : time; };
    auto const start = has_start ? id(starts.find(io::service_time_text(run.start_time))) : no_integer;
    for (std::size_t i = 0; i < trip.calls.size(); ++i) {
      auto const& call = trip.calls[i];
      auto const& own = run.stops[i];
      auto const before = i == 0 ? 0 : i == 1 ? run.stops[0].departure : run.stops[i - 1].arrival;
      std::array<std::int64_t, 13> const cells{
          run.day,
          run.trip,
          trip.route,
          run.vehicle,
          call.sequence,
          call.stop,
          instant(own.arrival),
          instant(own.departure),
          origin + (i == 0 ? call.departure : call.arrival),
          instant(own.known),
          before != 0 && own.arrival != 0 ? std::int64_t{own.arrival} - before : no_integer,
          call.is_timepoint ? 1 : 0,
          start};
      for (std::size_t j = 0; j < batch.size(); ++j) batch[j].integers.push_back(cells.at(j));
    }
  }
};

result run_arrivals(call const& job) {
  auto const found = std::make_shared<matched>(io::read_gtfs(job.args.text("gtfs"), job.context));
  auto const& feed = found->feed;
  eta::archive reports(job.context);
  input_log log;
  auto const match = [&] {
    log = read_positions(job.args.all("positions"), feed,
                         {reports.vehicles, [&](auto const& one) { reports.add(one); }}, job);
    job.files.require_columns_used();
    auto tracks = reports.match(feed, {feed, job.args.number("radius"), job.context});
    for (std::size_t i = 1; i < reports.outcomes.size(); ++i)
      log.drop(eta::outcome_names.at(i), reports.outcomes.at(i));
    if (!job.context.part) log.require_rows();
    job.context.record(log);
    return tracks;
  };
  auto& part = job.context.part;
  auto const deal = [&] { return eta::deal_by_trip(match(), reports.vehicles, part->count); };
  found->runs = eta::merge_runs(part ? eta::tracks_in(part->exchange(deal), feed, reports.vehicles) : match(), feed,
                                reports.vehicles);
  std::size_t passages = 0, stops = 0;
  for (auto const& one : found->runs) {
    passages += one.passages, stops += one.stops.size();
    if (one.start_time != eta::no_start) found->starts.add(io::service_time_text(one.start_time));
  }
  json summary{{"finding", std::format("Matched {:.0f}% of {}, and found {} on {}.",
                                       100.0 * static_cast<double>(reports.outcomes[0]) / static_cast<double>(log.rows),
                                       counted(log.rows, "report"), counted(passages, "stop passage"),
                                       counted(found->runs.size(), "run"))},
               {"vehicles", reports.vehicles.size()},
               {"runs", found->runs.size()},
               {"passages", passages},
               {"stops_not_observed", stops - passages},
               {"next", "`tripcast eta evaluate` shows how well arrivals can be forecast from these."}};
  auto const page = [log, found](report::page& report) { draw_arrivals(report, log, found->runs, found->feed); };

  table columns{{"service_date", column_type::date},
                text_column("trip_id", feed.trip_ids.names()),
                text_column("route_id", feed.route_ids.names()),
                text_column("vehicle_id", reports.vehicles.names()),
                {"stop_sequence", column_type::integer},
                text_column("stop_id", feed.stop_ids.names())};
  for (auto const* name : {"arrival", "departure", "scheduled_arrival", "known_at"})
    columns.push_back({name, column_type::instant});
  columns.insert(columns.end(), {{"link_seconds", column_type::integer}, {"timepoint", column_type::integer}});
  if (found->starts.size() > 0) columns.push_back(text_column("start_time", found->starts.names()));
  auto const add_runs = [found, clock = local_clock(feed.timezone)](table& batch, std::size_t i) mutable {
    for (auto const& one : found->runs | std::views::drop(i * together) | std::views::take(together))
      found->add_rows(one, clock, batch);
  };
  return {table_stream(columns, block_count(found->runs.size(), together), add_runs), [summary] { return summary; },
          page};
}

}  // namespace

command eta_arrivals() {
  return {
      "eta",
      "arrivals",
      "Derive stop passages from vehicle positions",
      "Positions are timestamp, vehicle_id, latitude, longitude and perhaps trip_id, route_id and start_time; or TIDES "
      "vehicle_locations; or GTFS-Realtime .pb files. Writes a row for "
      "every stop of every run, with when each passage became known.",
      std::vector{input("positions", "files, globs, or folders of .pb snapshots").repeated(), gtfs_option().required(),
                  radius_option(), out_option("the arrivals", io::table_extensions())} +
          report_options(),
      io::table_extensions(),
      run_arrivals};
}

}  // namespace tripcast::commands
