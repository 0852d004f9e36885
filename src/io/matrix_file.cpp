#include "io/matrix_file.h"

#include <algorithm>
#include <format>
#include <utility>

#include "core/files.h"
#include "core/json.h"
#include "core/text.h"
#include "io/format_library.h"
#include "io/table_reader.h"
#include "io/table_writer.h"

namespace tripcast::io {
namespace {

void number_hours_from_zero(loaded_matrix& loaded) {
  auto& cells = loaded.matrix.cells;
  auto const has_hour = [&](int hour) { return std::ranges::count(cells, hour, &trip_matrix::cell::hour) > 0; };
  if (!has_hour(24)) return;
  if (has_hour(0)) throw input_error(loaded.log.file, "it has both hour 0 and hour 24", "Number the hours 0 to 23.");
  for (auto& cell : cells) --cell.hour;
  loaded.log.notes.emplace_back("hours 1 to 24 are taken as the ends of hours 0 to 23");
}

loaded_matrix read_long_table(std::string const& path, session& reading) {
  trip_matrix matrix;
  id_pool times;
  enum { origin, destination, trips, hour, time };
  table_reader rows({path},
                    {origin_role(matrix.zones), destination_role(matrix.zones), trips_role(), hour_role().optional(),
                     role{"time", value_kind::id, {"timestamp", "date_time"}, &times}.optional().or_blank()},
                    reading);
  matrix.is_hourly = rows.has(hour);
  if (rows.has(time) && !rows.has(hour)) {
    throw input_error(
        path, "it has a time but no hour, so it is not a matrix for one day or period",
        "If the column is the hour, add --column hour=time. `od matrix` makes a matrix from dated trips.");
  }
  while (rows.next()) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      require_valid_trips(rows.numbers(trips)[i], [&] { return rows.place_of(i); });
      matrix.cells.push_back({rows.ids(origin)[i], rows.ids(destination)[i],
                              matrix.is_hourly ? static_cast<int>(rows.numbers(hour)[i]) : 0, rows.numbers(trips)[i]});
    }
  }
  loaded_matrix loaded{std::move(matrix), rows.checked_log()};
  number_hours_from_zero(loaded);
  return loaded;
}

loaded_matrix read_any_format(std::string const& path, session& reading) {
  auto const files = expand_globs({path});
  auto const extension = files.size() == 1 ? extension_of(files[0]) : "";
  if (extension == ".omx") return formats().read_omx(files[0], reading);
  if (extension == ".tntp" || extension == ".tntp.gz") return read_tntp(files[0], reading.context);
  if (files.size() == 1) {
    raw_table const table(files[0], reading);
    id_pool unused;
    auto const layout =
        find_layout(table, std::vector{origin_role(unused), destination_role(unused), trips_role()}, reading);
    if (!layout.columns[0] || !layout.columns[1] || !layout.columns[2]) {
      if (auto square = read_square_table(table, reading)) return std::move(*square);
    }
  }
  return read_long_table(path, reading);
}

// A line between the centres for each pair of zones, with its trips over all hours.
void write_desire_lines(matrix_output const& matrix, std::filesystem::path const& path) {
  if (!matrix.zones) throw call_error("a map needs the zones' places", "Add --zones.");
  binary_file file(path, "wb");
  file.write(R"({"type":"FeatureCollection","features":[)");
  char const* separator = "\n";
  for (id_index origin = 0; origin < matrix.rows.zones.size(); ++origin) {
    trip_matrix row;
    matrix.rows.add_cells(origin, row.cells);
    row.make_static();
    for (auto const& cell : row.cells) {
      auto const from = matrix.zones->centres[origin], to = matrix.zones->centres[cell.destination];
      json const properties{{"origin", matrix.rows.zones[origin]},
                            {"destination", matrix.rows.zones[cell.destination]},
                            {"trips", cell.trips}};
      json const line{{"type", "LineString"}, {"coordinates", {{from.lon, from.lat}, {to.lon, to.lat}}}};
      file.write(std::exchange(separator, ",\n") +
                 to_text({{"type", "Feature"}, {"properties", properties}, {"geometry", line}}));
    }
  }
  file.write("]}\n");
  file.close();
}

}  // namespace

role origin_role(id_pool& zones) {
  return {"origin",
          value_kind::id,
          {"origin_id", "origin_zone", "o_zone_id", "orig_taz", "o_zone", "from_zone", "orig", "from", "o"},
          &zones};
}

role destination_role(id_pool& zones) {
  return {"destination",
          value_kind::id,
          {"destination_id", "destination_zone", "d_zone_id", "dest_taz", "d_zone", "to_zone", "dest", "to", "d"},
          &zones};
}

role hour_role() { return {"hour", value_kind::hour, {"hour_of_day", "start_hour", "hr", "hod"}}; }
role trips_role() {
  return {"trips", value_kind::number, {"flow", "flows", "volume", "demand", "count", "value", "total"}};
}

void require_valid_trips(double trips, std::function<std::string()> const& place) {
  if (trips >= 0 && trips <= 1e12) return;
  throw input_error(place(), std::format("{} is not a number of trips", trips), "Correct the cell, or remove it.");
}

loaded_matrix read_matrix(std::string const& path, session& reading) {
  auto loaded = read_any_format(path, reading);
  if (loaded.matrix.zones.size() > geo::most_zones) {
    throw input_error(path, "it has over " + counted(geo::most_zones, "zone"),
                      "Check its origin and destination columns.");
  }
  if (auto const repeats = loaded.matrix.sort_zones(); repeats > 0) {
    reading.context.warn(
        std::format("{}: {} named a cell again; their trips were added up", path, counted(repeats, "row")));
  }
  return loaded;
}

std::vector<id_index> zone_positions(id_pool const& named, id_pool const& zones, std::string const& file) {
  auto const unpadded = [](std::string_view id) {
    return id.substr(std::min(id.find_first_not_of('0'), id.size() - 1));
  };
  auto positions = named.positions_in(zones);
  id_pool unused;  // the zones that the file does not name, without their zeros
  std::vector<std::string> spelled;
  for (auto const& zone : zones.names()) {
    if (named.find(zone) == no_id && unused.add(unpadded(zone)) == spelled.size()) spelled.push_back(zone);
  }
  for (id_index i = 0; i < named.size(); ++i) {
    auto const twin = positions[i] == no_id ? unused.find(unpadded(named[i])) : no_id;
    if (twin == no_id) continue;
    throw input_error(
        file,
        std::format("it has the zone {} where the zones file has {}", in_quotes(named[i]), in_quotes(spelled[twin])),
        "Ids are text. A spreadsheet may have dropped the leading zeros: spell them alike in both.");
  }
  return positions;
}

void place_on_zones(loaded_matrix& loaded, id_pool const& zones) {
  auto& [matrix, log] = loaded;
  auto const positions = zone_positions(matrix.zones, zones, log.file);
  auto const stranger = std::ranges::find(positions, no_id) - positions.begin();
  auto const example = stranger < std::ssize(positions) ? in_quotes(matrix.zones[stranger]) : "";
  auto const lost = matrix.renumber(zones, positions);
  log.drop("zone not in the zones file", lost, example);
  if (lost > 0 && matrix.cells.empty()) {
    throw input_error(log.file, "none of its trips is between zones of the zones file; it has ids such as " + example,
                      "Check that both use the same ids; --column zone=NAME chooses the zones file's id.");
  }
}

std::vector<std::string> matrix_extensions() {
  auto extensions = table_extensions();
  extensions.insert(extensions.end(), {".omx", ".tntp", ".geojson"});
  return extensions;
}

void write_matrix(matrix_output const& matrix, std::filesystem::path const& path, session& writing) {
  auto const extension = extension_of(path);
  if (matrix.rows.is_hourly && (extension == ".tntp" || (matrix.is_square && extension != ".omx"))) {
    throw call_error("TNTP and square tables hold one period, and this matrix is hourly",
                     "Use `od convert` with --hours, as in --hours 7-9 or --hours 0-23.");
  }
  if (extension == ".omx") {
    formats().write_omx(matrix.rows, path, writing.context);
  } else if (extension == ".tntp") {
    write_tntp(matrix.rows, path);
  } else if (extension == ".geojson") {
    write_desire_lines(matrix, path);
  } else {
    auto rows = matrix.is_square ? square_table(matrix.rows) : long_table(matrix.rows);
    write_table(rows, path, writing);
  }
}

}  // namespace tripcast::io
