#include "io/formats/entries.h"

#include <ogr_api.h>

#include <array>
#include <cmath>
#include <vector>

#include "core/clock.h"
#include "core/error.h"
#include "core/text.h"
#include "io/csv_text.h"
#include "io/formats/gdal_session.h"

namespace tripcast::io {
namespace {

OGRLayerH choose_sheet(GDALDatasetH book, std::string const& file, std::string const& wanted) {
  std::vector<std::string> names;
  std::vector<OGRLayerH> fitting;
  for (int i = 0; i < GDALDatasetGetLayerCount(book); ++i) {
    auto* const sheet = GDALDatasetGetLayer(book, i);
    std::string const name = OGR_L_GetName(sheet);
    if (wanted.empty() && OGR_L_GetFeatureCount(sheet, 1) == 0) continue;
    names.push_back(name);
    if (wanted.empty() || lower_case(trimmed(name)) == lower_case(trimmed(wanted))) fitting.push_back(sheet);
  }
  if (fitting.size() == 1) return fitting[0];
  if (names.empty()) throw input_error(file, "the workbook is empty", "Check that this is the right file.");
  throw input_error(file, wanted.empty() ? "the workbook has several sheets" : "there is no sheet " + in_quotes(wanted),
                    "Choose one with --sheet: " + listed(names) + ".");
}

void set_cell(OGRFeatureH row, int field, column const& values, std::size_t index) {
  if (values.type == column_type::number) {
    if (!std::isnan(values.numbers[index])) OGR_F_SetFieldDouble(row, field, values.numbers[index]);
    return;
  }
  auto const value = values.integers[index];
  if (value == no_integer) return;
  switch (values.type) {
    case column_type::text: OGR_F_SetFieldString(row, field, (*values.labels)[value].c_str()); break;
    case column_type::integer: OGR_F_SetFieldInteger64(row, field, value); break;
    case column_type::date: OGR_F_SetFieldString(row, field, date_text(static_cast<epoch_day>(value)).c_str()); break;
    default:
      OGR_F_SetFieldString(row, field, (time_text(value) + (values.type == column_type::instant ? "Z" : "")).c_str());
  }
}

}  // namespace

std::string sheet_as_csv(std::filesystem::path const& path, std::string const& sheet) {
  constexpr std::array<char const*, 3> drivers{"XLSX", "ODS", nullptr};
  constexpr std::array<char const*, 3> options{"HEADERS=DISABLE", "FIELD_TYPES=STRING", nullptr};
  auto const book = open_vectors(path, drivers.data(), options.data());
  if (!book) {
    throw input_error(path.string(), "this is a zip archive but not an .xlsx or .ods workbook" + gdal_complaint(),
                      "Unpack it and name the table inside.");
  }
  auto* const layer = choose_sheet(book.get(), path.string(), sheet);
  std::string csv;
  while (gdal_feature const row{OGR_L_GetNextFeature(layer)}) {
    for (int i = 0; i < OGR_F_GetFieldCount(row.get()); ++i) {
      csv += (i > 0 ? "," : "") + csv_quoted(OGR_F_GetFieldAsString(row.get(), i));
    }
    csv += '\n';
  }
  return csv;
}

void write_workbook(table_stream& rows, std::filesystem::path const& path) {
  // A sheet has no time zones, so an instant is text.
  constexpr std::array types{OFTString, OFTReal, OFTInteger64, OFTDate, OFTDateTime, OFTString};
  constexpr std::size_t most_rows = 1'048'575, most_columns = 2000;  // GDAL reads no wider sheet back
  auto const name = path.filename().string();
  auto const failure = [&] {
    return input_error(name, "cannot be written" + gdal_complaint(), "Check the free disk space.");
  };
  auto const too_large = [&] {
    return input_error(name, "the table is too large for a sheet", "Write .csv or .parquet.");
  };
  if (rows.batch().size() > most_columns) throw too_large();
  start_gdal();
  gdal_dataset book(GDALCreate(GDALGetDriverByName("XLSX"), path.c_str(), 0, 0, 0, GDT_Unknown, nullptr));
  auto* const sheet = book ? GDALDatasetCreateLayer(book.get(), "tripcast", nullptr, wkbNone, nullptr) : nullptr;
  if (sheet == nullptr) throw failure();
  for (auto const& values : rows.batch()) {
    auto* const field = OGR_Fld_Create(values.name.c_str(), types.at(static_cast<std::size_t>(values.type)));
    auto const status = OGR_L_CreateField(sheet, field, 1);
    OGR_Fld_Destroy(field);
    if (status != OGRERR_NONE) throw failure();
  }
  while (rows.next()) {
    if (rows.rows_so_far() > most_rows) throw too_large();
    for (std::size_t i = 0; i < rows.batch()[0].size(); ++i) {
      gdal_feature const row(OGR_F_Create(OGR_L_GetLayerDefn(sheet)));
      for (int field = 0; field < std::ssize(rows.batch()); ++field) set_cell(row.get(), field, rows.batch()[field], i);
      if (OGR_L_CreateFeature(sheet, row.get()) != OGRERR_NONE) throw failure();
    }
  }
  if (GDALClose(book.release()) != CE_None) throw failure();
}

}  // namespace tripcast::io
