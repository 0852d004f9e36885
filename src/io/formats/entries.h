#pragma once

// io/format_library.h explains these.

#include "io/format_library.h"

namespace tripcast::io {

std::string sheet_as_csv(std::filesystem::path const& path, std::string const& sheet);
void write_workbook(table_stream& rows, std::filesystem::path const& path);
zone_list read_gis_zones(std::filesystem::path const& path, session& reading);
void move_to_degrees(geo::road_network& network, int epsg_code);
loaded_matrix read_omx(std::filesystem::path const& path, session& reading);
void write_omx(matrix_rows const& matrix, std::filesystem::path const& path, run_context const& context);

}  // namespace tripcast::io
