#include "commands/eta/positions.h"

#include <algorithm>

#include "commands/options.h"
#include "core/files.h"
#include "core/text.h"
#include "io/gtfs.h"
#include "io/realtime.h"
#include "io/table_reader.h"

namespace tripcast::commands {
namespace {

namespace fs = std::filesystem;
using io::role;
using io::value_kind;

class position_reader {
 public:
  position_reader(geo::timetable const& feed, report_sink const& reports, call const& job)
      : feed_(feed), reports_(reports), job_(job), trips_(feed.trip_ids), routes_(feed.route_ids) {}

  input_log log;

  void read_tables(io::table_source const& paths) {
    enum { time, vehicle, trip, route, lat, lon, start, kind };
    id_pool kinds;
    auto const id = [](char const* name, std::vector<std::string> others, id_pool& pool) {
      return role{name, value_kind::id, std::move(others), &pool}.optional().or_blank();
    };
    io::table_reader rows(paths,
                          {{"timestamp", value_kind::any_time, {"event_timestamp", "vehicle.timestamp", "time"}},
                           traveller_role("vehicle_id", &reports_.vehicles),
                           id("trip_id", {"trip_id_scheduled", "vehicle.trip.trip_id", "trip"}, trips_),
                           id("route_id", {"vehicle.trip.route_id", "route"}, routes_),
                           {"latitude", value_kind::number, {"lat", "vehicle.position.latitude"}},
                           {"longitude", value_kind::number, {"lon", "lng", "vehicle.position.longitude"}},
                           id("start_time", {"vehicle.trip.start_time"}, starts_),
                           id("trip_type", {}, kinds)},
                          job_.files);
    local_clock clock(feed_.timezone);
    while (rows.next()) {
      auto const id_at = [&](std::size_t role_index, std::size_t i) {
        return rows.has(role_index) ? rows.ids(role_index)[i] : no_id;
      };
      for (std::size_t i = 0; i < rows.size(); ++i) {
        if (id_at(kind, i) != no_id && header_key(kinds[id_at(kind, i)]) != "inservice") {
          log.drop("not in service");
          continue;
        }
        add(rows.has_instants() ? rows.times(time)[i] : clock.to_instant(rows.times(time)[i]), rows.ids(vehicle)[i],
            id_at(trip, i), id_at(route, i), id_at(start, i), {rows.numbers(lat)[i], rows.numbers(lon)[i]});
      }
    }
    auto const& own = rows.checked_log();
    log.rows += own.rows;
    log.notes = own.notes;
    for (auto const& [cause, tally] : own.dropped) log.drop(cause, tally.rows, tally.example);
    if (!rows.has_instants()) log.notes.push_back("times are taken as local to " + feed_.timezone);
  }

  void read_snapshot(fs::path const& path) {
    constexpr std::uintmax_t most_bytes = 200 << 20;
    require_file(path);
    std::string bytes(std::min(fs::file_size(path), most_bytes), '\0');
    binary_file(path, "rb").read(bytes.data(), bytes.size());
    auto const id = [](std::string_view text, id_pool& pool) { return text.empty() ? no_id : pool.add(text); };
    bool const is_feed = io::read_vehicle_positions(bytes, [&](io::vehicle_position const& one) {
      ++log.rows;
      add(one.time, reports_.vehicles.add(one.vehicle), id(one.trip, trips_), id(one.route, routes_),
          id(one.start_time, starts_), one.place);
    });
    if (!is_feed) ++log.rows, log.drop("file that is not a GTFS-Realtime message", 1, path.string());
  }

 private:
  void add(epoch_seconds time, id_index vehicle, id_index trip, id_index route, id_index start, geo::point place) {
    while (start_seconds_.size() < starts_.size())
      start_seconds_.push_back(io::parse_service_time(starts_[start_seconds_.size()]).value_or(eta::no_start));
    auto report =
        eta::checked_report(feed_, time, trip, route, start != no_id ? start_seconds_[start] : eta::no_start, place);
    if (!report)
      return log.drop(report.error(), 1,
                      trip != no_id    ? "trip " + trips_[trip]
                      : route != no_id ? "route " + routes_[route]
                                       : "");
    report->vehicle = vehicle;
    reports_.add(*report);
  }

  geo::timetable const& feed_;
  report_sink const& reports_;
  call const& job_;
  id_pool trips_, routes_, starts_;  // the first two begin with the feed's
  std::vector<int> start_seconds_;
};

}  // namespace

input_log read_positions(std::vector<std::string> const& words, geo::timetable const& feed, report_sink const& reports,
                         call const& job) {
  std::vector<std::string> patterns, tables;
  std::vector<fs::path> snapshots;
  for (auto const& word : words) {
    if (!fs::is_directory(word)) {
      patterns.push_back(word);
      continue;
    }
    auto const before = snapshots.size();
    std::ranges::copy_if(fs::recursive_directory_iterator(word), std::back_inserter(snapshots),
                         [](fs::path const& path) { return extension_of(path) == ".pb"; });
    if (snapshots.size() == before)
      throw input_error(word, "the folder has no .pb file", "Give tables by name or by a glob.");
  }
  for (auto const& path : expand_globs(patterns))
    extension_of(path) == ".pb" ? snapshots.push_back(path) : tables.push_back(path.string());
  position_reader reader(feed, reports, job);
  if (!tables.empty()) reader.read_tables(tables);
  for (std::size_t i = 0; i < snapshots.size(); ++i) {
    job.context.progress("Reading snapshots", static_cast<double>(i) / static_cast<double>(snapshots.size()));
    reader.read_snapshot(snapshots[i]);
  }
  snapshots.insert(snapshots.end(), tables.begin(), tables.end());
  reader.log.file = files_name(words, snapshots);
  return std::move(reader.log);
}

}  // namespace tripcast::commands
