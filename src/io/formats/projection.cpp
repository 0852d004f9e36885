#include "io/formats/projection.h"

#include "io/formats/entries.h"

namespace tripcast::io {

gdal_handle<OGRCoordinateTransformationH> transformation_to_degrees(OGRSpatialReferenceH source) {
  auto const degrees = own(OSRNewSpatialReference(nullptr), OSRDestroySpatialReference);
  OSRSetWellKnownGeogCS(degrees.get(), "CRS84");
  return own(OCTNewCoordinateTransformation(source, degrees.get()), OCTDestroyCoordinateTransformation);
}

void move_to_degrees(geo::road_network& network, int epsg_code) {
  start_gdal();
  auto const source = own(OSRNewSpatialReference(nullptr), OSRDestroySpatialReference);
  if (OSRImportFromEPSG(source.get(), epsg_code) != OGRERR_NONE) return;
  OSRSetAxisMappingStrategy(source.get(), OAMS_TRADITIONAL_GIS_ORDER);
  auto const move = transformation_to_degrees(source.get());
  if (!move) return;
  for (auto& one : network.nodes) {
    if (OCTTransform(move.get(), 1, &one.x, &one.y, nullptr) == 0) one.x = one.y = no_number;
  }
  network.has_degrees = true;
}

}  // namespace tripcast::io
