#pragma once

#include <filesystem>

#include "geo/zones.h"
#include "io/session.h"

namespace tripcast::io {

// Polygons or points in any format and projection that GDAL reads, or a table with `zone`, `lat` and `lon`.
geo::zones read_zones(std::filesystem::path const& path, session& reading);

// A zone as a file lists it.
struct zone_record {
  std::string id;
  geo::point centre;
  geo::shape shape;
  std::vector<std::string> texts;  // by property
  std::vector<double> numbers;     // by property; NaN if blank or not a number
};

struct zone_list {
  std::vector<std::string> property_names;
  std::vector<bool> is_numeric;
  std::vector<zone_record> records;
};

}  // namespace tripcast::io
