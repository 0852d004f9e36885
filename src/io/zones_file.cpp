#include "io/zones_file.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <set>

#include "core/error.h"
#include "core/files.h"
#include "core/table.h"
#include "core/text.h"
#include "io/column_decoder.h"
#include "io/csv_text.h"
#include "io/format_library.h"
#include "io/number_text.h"

namespace tripcast::io {
namespace {

role zone_role() { return {"zone", value_kind::id, {"zone_id", "taz", "taz_id", "geoid", "id"}}; }

std::vector<text_row> all_cells(raw_table const& table, column_layout const& layout, cell_parser& parser,
                                session const& reading) {
  std::vector<std::size_t> columns(layout.header.size());
  for (std::size_t i = 0; i < columns.size(); ++i) columns[i] = i;
  auto const any = zone_role();
  std::vector<text_row> cells;
  for (auto rows = table.select(columns, layout.first_row); cells.size() <= geo::most_zones && rows->next();) {
    auto const first = cells.size();
    cells.resize(first + rows->size());
    for (auto const column : columns) {
      column_decoder const decoder(any, table, column, parser, reading.options);
      for (std::size_t i = 0; i < rows->size(); ++i) cells[first + i].push_back(decoder.shown(rows->column(column), i));
    }
  }
  return cells;
}

zone_list read_zone_table(std::filesystem::path const& path, session& reading, input_log& log) {
  raw_table const table(path, reading);
  std::vector const roles{zone_role(), latitude_role(), longitude_role()};
  // --column lat= and lon= describe a command's points, unless the zones cannot do without them.
  session unaided({}, reading.context);
  auto layout = find_layout(table, roles, unaided);
  if (std::ranges::all_of(layout.columns, [](auto column) { return column.has_value(); })) {
    layout.columns[0] = find_column(layout.header, roles[0], table.name(), reading);
  } else {
    layout = find_layout(table, roles, reading);
  }
  for (std::size_t i = 0; i < roles.size(); ++i) {
    if (!layout.columns[i] || layout.header.empty()) refuse_missing(roles[i], layout.header, table.name());
  }
  auto const lat = *layout.columns[1], lon = *layout.columns[2];
  auto options = reading.options;
  if (table.storage_of(lat) != storage::text) options.decimal_mark = '.';
  cell_parser parser(table, layout.first_row, {lat, lon}, options);

  zone_list list{layout.header, std::vector(layout.header.size(), true)};
  for (auto const& row : all_cells(table, layout, parser, reading)) {
    if (std::ranges::all_of(row, &std::string::empty)) continue;
    zone_record zone{.centre = {parser.number(row[lat]), parser.number(row[lon])}};
    if (std::isnan(zone.centre.lat + zone.centre.lon)) {
      ++log.rows;
      log.drop("no position", 1, in_quotes(row[*layout.columns[0]]));
      continue;
    }
    for (std::size_t i = 0; i < row.size(); ++i) {
      double const number = i == layout.columns[0] ? no_number : parser.number(row[i]);
      bool const is_code = row[i].size() > 1 && row[i][0] == '0' && is_digits(row[i]);
      if ((std::isnan(number) && !is_blank(row[i])) || is_code || i == lat || i == lon) list.is_numeric[i] = false;
      zone.numbers.push_back(number);
      zone.texts.emplace_back(id_in_csv(row[i]));
    }
    list.records.push_back(std::move(zone));
  }
  return list;
}

void add_properties(zone_list const& list, std::size_t id_column, geo::zones& city) {
  // Row numbers that GIS programs and pandas add say nothing about a zone.
  std::set<std::string> const row_numbers{"", "fid", "objectid", "ogcfid", "id", "index", "unnamed0"};
  for (std::size_t column = 0; column < list.property_names.size(); ++column) {
    auto const name = lower_case(list.property_names[column]);
    std::vector<std::string> texts(city.size());
    std::vector<double> numbers(city.size());
    for (std::size_t i = 0; i < city.size(); ++i) {
      texts[city.file_order[i]] = list.records[i].texts[column];
      numbers[city.file_order[i]] = list.records[i].numbers[column];
    }
    if (!name.empty()) city.properties[name] = std::move(texts);
    bool const has_number = std::ranges::any_of(numbers, [](double value) { return std::isfinite(value); });
    if (list.is_numeric[column] && has_number && column != id_column && !row_numbers.contains(header_key(name))) {
      city.attributes[name] = std::move(numbers);
    }
  }
}

}  // namespace

geo::zones read_zones(std::filesystem::path const& path, session& reading) {
  std::set<std::string> const table_formats{".csv", ".csv.gz", ".tsv", ".txt", ".xlsx", ".parquet"};
  input_log log{path.string()};
  bool const is_table = table_formats.contains(extension_of(path)) ||
                        (is_held_name(log.file) && reading.held<std::string>(log.file) == nullptr);
  auto list = is_table ? read_zone_table(path, reading, log) : formats().read_gis_zones(path, reading);
  if (list.records.size() > geo::most_zones) {
    throw input_error(log.file, "it has over " + counted(geo::most_zones, "zone"), "Merge them into larger zones.");
  }
  log.rows += list.records.size();
  log.require_rows();
  auto const id_column = find_column(list.property_names, zone_role(), log.file, reading);
  if (!id_column) refuse_missing(zone_role(), list.property_names, log.file);

  geo::zones city;
  for (auto const& zone : list.records) {
    auto const& id = zone.texts[*id_column];
    auto const place = std::format("{}, zone number {}", log.file, city.size() + 1);
    if (id.empty()) throw input_error(place, "it has no id", "Give every zone one.");
    if (city.ids.find(id) != no_id) {
      throw input_error(place, "the id " + in_quotes(id) + " is used twice", "Merge the two, or rename one.");
    }
    if (!geo::is_on_earth(zone.centre)) {
      throw input_error(
          place, std::format("latitude {:.4f}, longitude {:.4f} is not on the earth", zone.centre.lat, zone.centre.lon),
          "Check that the two are not swapped, and that a projected file names its projection.");
    }
    city.ids.add(id);
  }
  city.file_order = city.ids.sort();
  city.centres.resize(city.size());
  city.shapes.resize(city.size());
  for (std::size_t i = 0; i < city.size(); ++i) {
    city.centres[city.file_order[i]] = list.records[i].centre;
    city.shapes[city.file_order[i]] = std::move(list.records[i].shape);
  }
  add_properties(list, *id_column, city);
  reading.context.record(log);
  return city;
}

}  // namespace tripcast::io
