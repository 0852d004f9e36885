#include <ogr_srs_api.h>

#include "io/formats/entries.h"
#include "io/formats/gdal_session.h"

namespace tripcast::io {

void move_to_degrees(geo::road_network& network, int epsg_code) {
  start_gdal();
  using reference = std::unique_ptr<void, decltype(&OSRDestroySpatialReference)>;
  reference const source(OSRNewSpatialReference(nullptr), OSRDestroySpatialReference),
      degrees(OSRNewSpatialReference(nullptr), OSRDestroySpatialReference);
  if (OSRImportFromEPSG(source.get(), epsg_code) != OGRERR_NONE) return;
  OSRSetAxisMappingStrategy(source.get(), OAMS_TRADITIONAL_GIS_ORDER);
  OSRSetWellKnownGeogCS(degrees.get(), "CRS84");
  std::unique_ptr<void, decltype(&OCTDestroyCoordinateTransformation)> const move(
      OCTNewCoordinateTransformation(source.get(), degrees.get()), OCTDestroyCoordinateTransformation);
  if (!move) return;
  for (auto& one : network.nodes) {
    if (OCTTransform(move.get(), 1, &one.x, &one.y, nullptr) == 0) one.x = one.y = no_number;
  }
  network.has_degrees = true;
}

}  // namespace tripcast::io
