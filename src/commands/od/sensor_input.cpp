#include <cmath>

#include "commands/od/inputs.h"
#include "core/text.h"
#include "io/table_reader.h"

namespace tripcast::commands {
namespace {

// Positions of one sensor that differ by more than rounding are two sensors under one id.
constexpr double same_place_metres = 200;

io::role sensor_role(id_pool& ids) {
  return {"sensor",
          io::value_kind::id,
          {"sensor_id", "detector", "detector_id", "station", "station_id", "site", "site_id", "id"},
          &ids};
}

// Roles 0, 1 and 2 of the table are the sensor, its latitude and its longitude.
void take_places(io::table_reader const& rows, od::sensor_counts& counts) {
  counts.places.resize(counts.ids.size(), {no_number, no_number});
  for (std::size_t i = 0; rows.has(1) && i < rows.size(); ++i) {
    geo::point const place{rows.numbers(1)[i], rows.numbers(2)[i]};
    auto& known = counts.places[rows.ids(0)[i]];
    if (place == known || !geo::is_on_earth(place)) continue;
    if (geo::is_on_earth(known) && geo::metres_between(known, place) > same_place_metres) {
      throw input_error(rows.place_of(i),
                        "the sensor " + in_quotes(counts.ids[rows.ids(0)[i]]) + " is at another place than before",
                        "Give each place its own id.");
    }
    if (!(std::pair(known.lat, known.lon) < std::pair(place.lat, place.lon)))
      known = place;  // whichever row came first
  }
}

}  // namespace

std::pair<od::sensor_counts, input_log> read_sensor_counts(std::string const& path, call const& job) {
  od::sensor_counts counts;
  io::table_reader rows({path},
                        {sensor_role(counts.ids),
                         io::latitude_role().optional().or_blank(),
                         io::longitude_role().optional().or_blank(),
                         io::time_role(io::value_kind::local_time),
                         {"count", io::value_kind::number, {"volume", "flow", "counts", "value"}}},
                        job.files);
  bool const has_places = rows.has(1) || rows.has(2) || !job.args.has("sensor-positions");
  if (has_places) rows.require(1), rows.require(2);
  while (rows.next()) {
    take_places(rows, counts);
    counts.readings.resize(counts.ids.size());
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (rows.numbers(4)[i] > 1e12)
        throw input_error(rows.place_of(i), "the count is over a million million", "Correct it.");
      counts.readings[rows.ids(0)[i]].push_back(
          {rows.times(3)[i], static_cast<float>(std::max(rows.numbers(4)[i], -1.0))});
    }
  }
  auto log = rows.checked_log();
  if (has_places) return {std::move(counts), log};

  // With a table of positions for each source, ids may repeat between sources.
  auto tables = job.args.all("sensor-positions");
  auto const& sources = job.args.all("sensors");
  if (tables.size() == sources.size()) tables = {tables[std::ranges::find(sources, path) - sources.begin()]};
  for (auto const& table : tables) {
    io::table_reader places({table}, {sensor_role(counts.ids), io::latitude_role(), io::longitude_role()}, job.files);
    while (places.next()) take_places(places, counts);
    if (std::ranges::count(job.context.inputs, table, &input_log::file) == 0) places.finish();
  }
  counts.readings.resize(counts.ids.size());
  return {std::move(counts), log};
}

}  // namespace tripcast::commands
