#include "commands/eta/inputs.h"

#include <algorithm>
#include <unordered_map>

#include "core/partitions.h"
#include "core/text.h"
#include "io/gtfs.h"
#include "io/table_reader.h"
#include "io/time_text.h"

namespace tripcast::commands {
namespace {

using io::role;
using io::value_kind;

struct arrival_row {
  epoch_day day;
  id_index trip, start, route, vehicle, stop;
  int sequence;
  std::uint32_t arrival, departure, due, known;
  bool is_timepoint;

  auto run() const { return std::tuple(day, trip, start); }
};

std::uint32_t instant_in(io::table_reader const& rows, std::size_t role_index, std::size_t row, local_clock& clock) {
  if (!rows.has(role_index) || !fits_32_bits(rows.times(role_index)[row])) return 0;
  return static_cast<std::uint32_t>(rows.has_instants() ? rows.times(role_index)[row]
                                                        : clock.to_instant(rows.times(role_index)[row]));
}

std::vector<arrival_row> read_rows(arrivals_table& table, input_log& log, call const& job) {
  enum { day, trip, sequence, stop, arrival, start, route, vehicle, departure, due, known, timepoint };
  auto const maybe = [](role const& one) { return one.optional().or_blank(); };
  io::table_reader rows(job.args.all("arrivals"),
                        {role{"service_date", value_kind::local_time}.after(
                             {{"latitude"}, "If these are positions, `eta arrivals` comes first."}),
                         {"trip_id", value_kind::id, {"trip_id_performed"}, &table.trips},
                         {"stop_sequence", value_kind::number, {"trip_stop_sequence"}},
                         {"stop_id", value_kind::id, {}, &table.stops},
                         role{"arrival", value_kind::any_time, {"actual_arrival_time"}}.or_blank(),
                         maybe({"start_time", value_kind::id, {}, &table.starts}),
                         maybe({"route_id", value_kind::id, {}, &table.routes}),
                         maybe({"vehicle_id", value_kind::id, {}, &table.vehicles}),
                         maybe({"departure", value_kind::any_time, {"actual_departure_time"}}),
                         maybe({"scheduled_arrival", value_kind::any_time, {"schedule_arrival_time"}}),
                         maybe({"known_at", value_kind::any_time}),
                         maybe({"timepoint", value_kind::truth})},
                        job.files);
  std::vector<arrival_row> all;
  local_clock clock(table.timezone);
  while (rows.next()) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      auto const id = [&](std::size_t role_index) { return rows.has(role_index) ? rows.ids(role_index)[i] : no_id; };
      auto const time = [&](std::size_t role_index) { return instant_in(rows, role_index, i, clock); };
      all.push_back({day_of(rows.times(day)[i]), id(trip), id(start),
                     id(route) != no_id ? id(route) : table.routes.add("all"), id(vehicle), id(stop),
                     static_cast<int>(std::clamp(rows.numbers(sequence)[i], -2e9, 2e9)), time(arrival), time(departure),
                     time(due), time(known), !rows.has(timepoint) || rows.numbers(timepoint)[i] != 0});
    }
  }
  log = rows.checked_log();
  table.has_instants = rows.has_instants();
  for (auto const& [pool, field] : {std::pair{&table.trips, &arrival_row::trip},
                                    {&table.starts, &arrival_row::start},
                                    {&table.routes, &arrival_row::route},
                                    {&table.vehicles, &arrival_row::vehicle},
                                    {&table.stops, &arrival_row::stop}}) {
    auto const moved = pool->sort();
    for (auto& row : all) row.*field = row.*field == no_id ? no_id : moved[row.*field];
  }
  auto const key = [](arrival_row const& row) {
    return std::tuple(row.run(), row.sequence, row.arrival - 1, row.departure - 1);
  };  // unknown times last
  if (!std::ranges::is_sorted(all, {}, key)) std::ranges::sort(all, {}, key);
  return all;
}

void read_flows(arrivals_table& table, std::unordered_map<std::uint64_t, id_index> const& links, call const& job) {
  auto stops = table.stops;
  io::table_reader rows({job.args.text("flow")},
                        {io::time_role(value_kind::any_time),
                         {"from_stop", value_kind::id, {"from", "from_stop_id"}, &stops},
                         {"to_stop", value_kind::id, {"to", "to_stop_id"}, &stops},
                         {"seconds", value_kind::number, {"travel_time"}}},
                        job.files);
  local_clock clock(table.timezone);
  while (rows.next()) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      auto const link = links.find(std::uint64_t{rows.ids(1)[i]} << 32 | rows.ids(2)[i]);
      double const seconds = rows.numbers(3)[i];
      if (link == links.end() || seconds < 0 || seconds > eta::longest_link_seconds) {
        rows.log().drop(link == links.end() ? "not two successive stops of a trip" : "not from 0 to 3,600 seconds");
        continue;
      }
      table.flows.push_back({instant_in(rows, 0, i, clock), link->second, static_cast<float>(seconds)});
    }
  }
  rows.finish();
  std::ranges::sort(table.flows, {}, [](auto const& one) { return std::tuple(one.time, one.link, one.seconds); });
}

}  // namespace

option arrivals_input() {
  return input("arrivals", "files or globs of stop passages, as from `eta arrivals`").repeated();
}
option gtfs_option() { return path_option("gtfs", "the GTFS feed, as a zip or a folder"); }
option flow_option() { return path_option("flow", "traffic's travel times: time, from_stop, to_stop, seconds"); }
option radius_option() {
  return number_option("radius", "metres along the route within which a vehicle is at a stop", "30", 1, 2000);
}
option quantile_option() {
  return number_option("quantile",
                       "the share of vehicles that may come before the forecast; lower, so that riders seldom miss one",
                       "0.5", 0.01, 0.99);
}

geo::timetable feed_or_timezone(call const& job) {
  if (job.args.has("gtfs")) return io::read_gtfs(job.args.text("gtfs"), job.context);
  if (!job.args.has("timezone"))
    throw call_error("the local hour matters, and the time zone is not known", "Give --gtfs or --timezone.");
  return {job.args.text("timezone")};
}

arrivals_table read_arrivals(std::string const& timezone, call const& job) {
  constexpr std::size_t most_stops = 2000;
  arrivals_table table{{timezone}};
  input_log log;
  auto const rows = read_rows(table, log, job);
  std::unordered_map<std::uint64_t, id_index> links;
  table.calls.reserve(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    auto const& row = rows[i];
    bool const is_first = i == 0 || row.run() != rows[i - 1].run();
    if (!is_first && row.sequence == rows[i - 1].sequence) {
      log.drop("repeated stop of a run", 1, table.trips[row.trip] + " on " + date_text(row.day));
      continue;
    }
    if (is_first) table.runs.push_back({row.day, row.trip, row.start, row.route, row.vehicle, table.calls.size()});
    auto link = no_id;
    if (!is_first)
      link = links.try_emplace(std::uint64_t{rows[i - 1].stop} << 32 | row.stop, links.size()).first->second;
    if (link == table.links.size()) table.links.emplace_back(rows[i - 1].stop, row.stop);
    auto const time = is_first && row.departure != 0 ? row.departure : row.arrival;
    table.calls.push_back(
        {row.sequence, row.stop, link, time, time != 0 ? std::max(time, row.known) : 0, row.due, row.is_timepoint});
    table.runs.back().end = table.calls.size();
    if (table.calls.size() - table.runs.back().first > most_stops)
      throw input_error(log.file, in_quotes(table.trips[row.trip]) + " has over 2,000 stops in a day",
                        "Give each run its own trip_id or start_time.");
  }
  job.context.record(std::move(log));
  if (job.args.has("flow")) read_flows(table, links, job);
  job.files.require_columns_used();
  return table;
}

arrivals_table read_arrivals(geo::timetable const& feed, call const& job) {
  auto table = read_arrivals(feed.timezone, job);
  auto const places = table.stops.positions_in(feed.stop_ids);
  if (job.args.has("gtfs") && 10 * std::ranges::count(places, no_id) > 9 * std::ssize(places))
    throw input_error(job.args.text("gtfs"), "it lacks nearly all the stops of the arrivals",
                      "Give their own feed, or else --timezone.");
  return table;
}

std::string local_text(std::uint32_t instant, std::string const& timezone) {
  return time_text(local_clock(timezone).to_local(instant)) + " in " + timezone;
}

std::optional<std::uint32_t> instant_of(arguments const& args, std::string const& name, std::string const& timezone) {
  if (!args.has(name)) return std::nullopt;
  auto const found = io::parse_time(args.text(name));
  if (!found || !fits_32_bits(found->seconds))
    throw call_error("--" + name + " cannot be " + in_quotes(args.text(name)),
                     "Write a time as in 2024-03-31T09:00:00Z; with no offset it is local.");
  return found->is_instant ? found->seconds : local_clock(timezone).to_instant(found->seconds);
}

}  // namespace tripcast::commands
