#pragma once

#include "geo/road_network.h"
#include "io/matrix_file.h"
#include "io/zones_file.h"

namespace tripcast::io {

// What needs GDAL or HDF5. With the sixty libraries that those bring, they would double the time to start, so the
// code in formats/ is a library of its own that is loaded on first use.
struct format_library {
  // One sheet of an xlsx or ods workbook as CSV text, titles and all. With no name, the only sheet that has cells.
  std::string (*sheet_as_csv)(std::filesystem::path const& path, std::string const& sheet);
  void (*write_workbook)(table_stream& rows, std::filesystem::path const& path);
  zone_list (*read_gis_zones)(std::filesystem::path const& path, session& reading);
  // Leaves the nodes as they are if the code is not known.
  void (*move_to_degrees)(geo::road_network& network, int epsg_code);
  loaded_matrix (*read_omx)(std::filesystem::path const& path, session& reading);
  void (*write_omx)(matrix_rows const& matrix, std::filesystem::path const& path, run_context const& context);
};

format_library const& formats();

}  // namespace tripcast::io
