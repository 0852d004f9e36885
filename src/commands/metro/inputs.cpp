#include "commands/metro/inputs.h"

#include <algorithm>
#include <format>
#include <numeric>
#include <set>

#include "core/files.h"
#include "core/text.h"
#include "io/gtfs.h"
#include "io/table_reader.h"

namespace tripcast::commands {
namespace {

using io::role;
using io::value_kind;

bool is_feed(std::string const& path) { return extension_of(path) == ".zip" || std::filesystem::is_directory(path); }

role station_role(id_pool& stations) {
  return {"station", value_kind::id, {"station_id", "stop", "stop_id", "id"}, &stations};
}

void require_few_stations(id_pool const& stations, std::string const& file) {
  if (stations.size() > metro::most_stations)
    throw input_error(file, "it has over 2,000 stations", "Give one metro, or merge stops into stations.");
}

metro::network read_links(std::string const& path, call const& job) {
  metro::network made;
  enum { from, to, minutes, line, capacity };
  io::table_reader rows({path},
                        {{"from", value_kind::id, {"from_station", "source"}, &made.stations},
                         {"to", value_kind::id, {"to_station", "target"}, &made.stations},
                         {"minutes", value_kind::number, {"travel_minutes"}},
                         role{"line", value_kind::id, {"route", "line_id"}, &made.lines}.optional().or_blank(),
                         role{"capacity", value_kind::number}.optional().or_blank()},
                        job.files);
  while (rows.next()) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      double const time = rows.numbers(minutes)[i];
      if (time < 0 || time > 600)
        throw input_error(rows.place_of(i), "a link takes " + readable(time) + " minutes", "Give from 0 to 600.");
      if (rows.ids(from)[i] == rows.ids(to)[i]) {
        rows.log().drop("link from a station to itself");
        continue;
      }
      made.links.push_back({rows.ids(from)[i], rows.ids(to)[i],
                            rows.has(line) && rows.ids(line)[i] != no_id ? rows.ids(line)[i] : made.lines.add("metro"),
                            time, rows.has(capacity) ? rows.numbers(capacity)[i] : no_number});
    }
  }
  rows.finish();
  made.tidy();
  return made;
}

void read_entries(metro::flow_table& flows, call const& job) {
  auto stations = flows.stations;
  io::table_reader rows({job.args.text("entries")},
                        {io::time_role(value_kind::local_time),
                         station_role(stations),
                         {"entries", value_kind::number, {"count", "boardings", "trips"}}},
                        job.files);
  while (rows.next()) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      io::require_valid_trips(rows.numbers(2)[i], [&] { return rows.place_of(i); });
      if (rows.ids(1)[i] >= flows.stations.size()) {
        rows.log().drop("unknown station", 1, stations[rows.ids(1)[i]]);
        continue;
      }
      flows.entries.try_emplace(rows.times(0)[i], flows.stations.size()).first->second[rows.ids(1)[i]] +=
          static_cast<float>(rows.numbers(2)[i]);
    }
  }
  auto const step = [](auto const& by_time) {
    epoch_seconds gap = seconds_per_day;
    for (auto const& entry : by_time) gap = std::gcd(gap, entry.first - by_time.begin()->first);
    return gap;
  };
  if (flows.entries.size() > 2 && flows.slots.size() > 2 && step(flows.entries) != step(flows.slots)) {
    throw input_error(rows.log().file, "its slots are not as long as those of the flows",
                      "Add both up to the same slots.");
  }
  rows.finish();
}

}  // namespace

option flows_input() { return input("od", "flows by slot: time, origin, destination, trips"); }
option entries_option() { return path_option("entries", "gate counts: time, station, entries"); }
option links_option() {
  return path_option("links",
                     "from, to, minutes, line and perhaps capacity (passengers an hour each way), or a GTFS feed");
}
option station_table_option() { return path_option("stations", "station, lat, lon and perhaps name, or a GTFS feed"); }

std::vector<option> network_options() {
  return {links_option().required(), station_table_option(),
          number_option("transfer-minutes", "the cost of changing line", "4", 0, 120)};
}

metro::network read_station_table(std::string const& path, call const& job) {
  metro::network table;
  if (is_feed(path)) {
    auto const feed = io::read_gtfs(path, job.context);
    table.stations = feed.stop_ids;
    for (auto const& stop : feed.stops) table.names.push_back(stop.name), table.places.emplace_back(stop.place);
    return table;
  }
  id_pool names;
  auto lat = io::latitude_role().or_blank(), lon = io::longitude_role().or_blank();
  lat.other_names.emplace_back("stop_lat"), lon.other_names.emplace_back("stop_lon");
  io::table_reader rows({path},
                        {station_role(table.stations), lat, lon,
                         role{"name", value_kind::id, {"station_name", "stop_name"}, &names}.optional().or_blank()},
                        job.files);
  while (rows.next()) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      geo::point const place{rows.numbers(1)[i], rows.numbers(2)[i]};
      if (!std::isnan(place.lat + place.lon) && !geo::is_on_earth(place))
        throw input_error(rows.place_of(i), "the position is not in degrees", "Give WGS 84 latitude and longitude.");
      if (rows.ids(0)[i] < table.names.size()) {
        rows.log().drop("repeated station", 1, table.stations[rows.ids(0)[i]]);
        continue;
      }
      table.names.push_back(rows.has(3) && rows.ids(3)[i] != no_id ? names[rows.ids(3)[i]]
                                                                   : table.stations[rows.ids(0)[i]]);
      table.places.push_back(geo::is_on_earth(place) ? std::optional(place) : std::nullopt);
    }
  }
  rows.finish();
  return table;
}

metro::network given_stations(call const& job) {
  return job.args.has("stations") ? read_station_table(job.args.text("stations"), job) : metro::network();
}

metro::network read_bare_network(std::string const& path, call const& job) {
  auto made = is_feed(path) ? metro::network_of(io::read_gtfs(path, job.context)) : read_links(path, job);
  require_few_stations(made.stations, path);
  if (made.links.empty()) throw input_error(path, "it has no link", "Check that this is the right file.");
  return made;
}

void describe_stations(metro::network& network, metro::network const& table) {
  for (id_index station = 0; station < network.stations.size(); ++station) {
    if (auto const row = table.stations.find(network.stations[station]); row != no_id)
      network.names[station] = table.names[row], network.places[station] = table.places[row];
  }
}

metro::network read_network(std::string const& path, call const& job) {
  auto made = read_bare_network(path, job);
  describe_stations(made, given_stations(job));
  return made;
}

std::vector<std::string> station_labels(id_pool const& stations, call const& job) {
  auto const table = given_stations(job);
  std::vector<std::string> labels;
  for (auto const& id : stations.names()) {
    auto const row = table.stations.find(id);
    labels.push_back(row != no_id && table.names[row] != id ? std::format("{} ({})", table.names[row], id)
                                                            : "Station " + id);
  }
  return labels;
}

metro::flow_table read_flows(call const& job, id_pool const& stations, bool may_add) {
  metro::flow_table flows;
  io::table_reader rows(
      {job.args.text("od")},
      {io::time_role(value_kind::local_time),
       io::origin_role(flows.stations).after({{"card"}, "If these are taps, `metro chain --flows` comes first."}),
       io::destination_role(flows.stations), io::trips_role()},
      job.files);
  auto slot = flows.slots.end();
  while (rows.next()) {
    require_few_stations(flows.stations, rows.log().file);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      double const trips = rows.numbers(3)[i];
      if (!(trips >= 0 && trips < 1e9)) io::require_valid_trips(trips, [&] { return rows.place_of(i); });
      if (slot == flows.slots.end() || slot->first != rows.times(0)[i])
        slot = flows.slots.try_emplace(rows.times(0)[i]).first;
      auto& cells = slot->second;
      if (cells.size() == cells.capacity())
        cells.reserve(cells.size() + cells.size() / 4 + 64);  // doubling would waste gigabytes
      cells.push_back({static_cast<std::uint16_t>(rows.ids(1)[i]), static_cast<std::uint16_t>(rows.ids(2)[i]),
                       static_cast<float>(trips)});
    }
  }
  auto log = rows.checked_log();
  if (stations.size() > 0) io::zone_positions(flows.stations, stations, log.file);
  auto all = stations;
  for (auto const& name : may_add ? flows.stations.names() : std::vector<std::string>()) all.add(name);
  require_few_stations(all, log.file);
  all.sort();
  flows.tidy(std::move(all), log, job.context);
  log.require_rows();
  job.context.record(std::move(log));
  if (job.args.has("entries")) read_entries(flows, job);
  return flows;
}

void warn_of_night_trips(metro::flow_table const& flows, metro::service_clock const& clock, run_context& context) {
  double trips = 0;
  for (auto const& [time, sums] : flows.row_sums)
    trips += clock.time_of(clock.slot_from(time)) == time ? 0 : std::reduce(sums.begin(), sums.end());
  if (trips > 0) context.warn(readable(trips) + " trips outside the service hours are left out");
}

std::vector<option> forecast_options() {
  auto horizons = text_option("horizons", "N,N,...", "how many slots ahead to forecast");
  horizons.default_value = "1";
  auto links = links_option();
  links.help = "a links table or GTFS feed: makes pca-knn work pair by pair, with the neighbouring stations' pairs";
  return {whole_option("delay-slots",
                       "how many of the latest slots are known only by their entries (default: an hour's)", "", 0, 48),
          horizons,
          links,
          whole_option("components", "for pca-knn: principal components", "20", 1, 200),
          whole_option("window", "for pca-knn: slots in a window", "5", 1, 48),
          whole_option("neighbours", "for pca-knn: nearest windows", "5", 1, 100)};
}

metro::forecast_settings forecast_settings_of(metro::flow_table const& flows, call const& job) {
  auto const& args = job.args;
  metro::forecast_settings settings{metro::find_service_clock(flows, args.text("od"), 0.002)};
  warn_of_night_trips(flows, settings.clock, job.context);
  int const slot = settings.clock.slot_seconds;
  settings.delay_slots =
      args.has("delay-slots") ? args.whole_number("delay-slots") : (seconds_per_hour + slot - 1) / slot;
  std::set<int> horizons;
  for (auto const& word : split(args.text("horizons"), ',')) {
    if (!is_digits(word) || word.size() > 3 || std::stoi(word) < 1 || std::stoi(word) > settings.clock.slots_per_day) {
      throw call_error("--horizons cannot be " + in_quotes(args.text("horizons")),
                       std::format("Give numbers of slots from 1 to {}, as in 1,2,4.", settings.clock.slots_per_day));
    }
    horizons.insert(std::stoi(word));
  }
  settings.horizons.assign(horizons.begin(), horizons.end());
  settings.components = args.whole_number("components");
  settings.window = args.whole_number("window");
  settings.neighbours = args.whole_number("neighbours");
  if (!args.has("links")) return settings;
  auto const metro = read_bare_network(args.text("links"), job);
  auto const next = metro.neighbours();
  for (id_index station = 0; station < next.size(); ++station) {
    for (auto const other : next[station])
      settings.next_stations[metro.stations[station]].push_back(metro.stations[other]);
  }
  return settings;
}

}  // namespace tripcast::commands
