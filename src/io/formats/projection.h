#pragma once

#include <ogr_srs_api.h>

#include "io/formats/gdal_session.h"

namespace tripcast::io {

// From a projection to longitude and latitude. Null if there is no way.
gdal_handle<OGRCoordinateTransformationH> transformation_to_degrees(OGRSpatialReferenceH source);

}  // namespace tripcast::io
