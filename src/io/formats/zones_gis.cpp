#include <cpl_conv.h>
#include <ogr_api.h>

#include <format>

#include "core/error.h"
#include "core/table.h"
#include "core/text.h"
#include "io/csv_text.h"
#include "io/formats/entries.h"
#include "io/formats/projection.h"
#include "io/number_text.h"
#include "io/roles.h"

namespace tripcast::io {
namespace {

OGRLayerH choose_layer(GDALDatasetH dataset, std::string const& file, std::string const& wanted) {
  std::vector<std::string> names;
  OGRLayerH last = nullptr;
  for (int i = 0; i < GDALDatasetGetLayerCount(dataset); ++i) {
    auto* const layer = GDALDatasetGetLayer(dataset, i);
    if (OGR_L_GetGeomType(layer) == wkbNone) continue;
    names.emplace_back(OGR_L_GetName(last = layer));
    if (lower_case(names.back()) == lower_case(wanted)) return layer;
  }
  if (names.size() == 1) return last;
  if (names.empty()) throw input_error(file, "it has no layer of shapes", "Give polygons or points.");
  throw input_error(file, "it has several layers", "Choose one with --sheet: " + listed(names) + ".");
}

// Null if the layer is in degrees already, or does not say.
gdal_handle<OGRCoordinateTransformationH> to_degrees(OGRLayerH layer, std::string const& file) {
  auto* const source = OGR_L_GetSpatialRef(layer);
  char const* const code = source != nullptr ? OSRGetAuthorityCode(source, nullptr) : "4326";
  if (code != nullptr && std::string_view(code) == "4326") return {nullptr, nullptr};
  auto transformation = transformation_to_degrees(source);
  if (!transformation) {
    throw input_error(file, "its projection cannot be undone" + gdal_complaint(), "Save it in EPSG:4326.");
  }
  return transformation;
}

void add_polygons(OGRGeometryH geometry, geo::shape& shape) {
  if (wkbFlatten(OGR_G_GetGeometryType(geometry)) != wkbPolygon) {
    for (int i = 0; i < OGR_G_GetGeometryCount(geometry); ++i) add_polygons(OGR_G_GetGeometryRef(geometry, i), shape);
    return;
  }
  geo::polygon rings;
  for (int i = 0; i < OGR_G_GetGeometryCount(geometry); ++i) {
    auto* const line = OGR_G_GetGeometryRef(geometry, i);
    geo::ring corners;
    corners.reserve(OGR_G_GetPointCount(line));
    for (int k = 0; k < OGR_G_GetPointCount(line); ++k) corners.push_back({OGR_G_GetY(line, k), OGR_G_GetX(line, k)});
    if (corners.size() >= 4) rings.push_back(std::move(corners));
  }
  if (!rings.empty()) shape.push_back(std::move(rings));
}

void read_geometry(OGRGeometryH given, OGRCoordinateTransformationH projection, std::string const& place,
                   zone_record& zone) {
  if (given == nullptr || OGR_G_IsEmpty(given) != 0 || OGR_G_GetDimension(given) == 1) {
    throw input_error(place, "it is neither a polygon nor a point", "Give it a shape, or remove it.");
  }
  auto const geometry = own(OGR_G_GetLinearGeometry(given, 0, nullptr), OGR_G_DestroyGeometry);
  auto const centroid = own(OGR_G_CreateGeometry(wkbPoint), OGR_G_DestroyGeometry);
  OGR_G_CloseRings(geometry.get());
  bool const is_point = wkbFlatten(OGR_G_GetGeometryType(given)) == wkbPoint;
  if ((projection != nullptr && OGR_G_Transform(geometry.get(), projection) != OGRERR_NONE) ||
      (!is_point && OGR_G_Centroid(geometry.get(), centroid.get()) != OGRERR_NONE)) {
    throw input_error(place, "its shape cannot be used" + gdal_complaint(), "Repair it, or check the projection.");
  }
  auto* const centre = is_point ? geometry.get() : centroid.get();
  zone.centre = {OGR_G_GetY(centre, 0), OGR_G_GetX(centre, 0)};
  add_polygons(geometry.get(), zone.shape);
}

}  // namespace

zone_list read_gis_zones(std::filesystem::path const& path, session& reading) {
  auto const file = path.string();
  auto const* const geojson = reading.held<std::string>(file);
  auto const dataset = geojson != nullptr ? open_geojson(*geojson) : open_vectors(path, nullptr, nullptr);
  if (!dataset) {
    throw input_error(file, "this is not a file of shapes that GDAL reads" + gdal_complaint(),
                      "Give GeoJSON, a GeoPackage or a shapefile, or a table with zone, lat and lon.");
  }
  auto* const layer = choose_layer(dataset.get(), file, reading.options.sheet);
  auto const projection = to_degrees(layer, file);
  zone_list list;
  auto* const definition = OGR_L_GetLayerDefn(layer);
  for (int i = 0; i < OGR_FD_GetFieldCount(definition); ++i) {
    auto* const field = OGR_FD_GetFieldDefn(definition, i);
    auto const type = OGR_Fld_GetType(field);
    list.property_names.emplace_back(trimmed(OGR_Fld_GetNameRef(field)));
    list.is_numeric.push_back(type == OFTInteger || type == OFTInteger64 || type == OFTReal);
  }
  CPLErrorReset();
  while (gdal_feature const feature{OGR_L_GetNextFeature(layer)}) {
    auto& zone = list.records.emplace_back();
    read_geometry(OGR_F_GetGeometryRef(feature.get()), projection.get(),
                  std::format("{}, feature {}", file, list.records.size()), zone);
    for (int i = 0; i < std::ssize(list.property_names); ++i) {
      bool const is_set = OGR_F_IsFieldSetAndNotNull(feature.get(), i) != 0;
      double const number = is_set && list.is_numeric[i] ? OGR_F_GetFieldAsDouble(feature.get(), i) : no_number;
      bool const is_real = OGR_Fld_GetType(OGR_FD_GetFieldDefn(definition, i)) == OFTReal;
      char const* const text = is_set && !is_real ? OGR_F_GetFieldAsString(feature.get(), i) : "";
      zone.numbers.push_back(number);
      zone.texts.emplace_back(is_set && is_real ? std::format("{:.15g}", number) : std::string(id_in(text)));
    }
    if (list.records.size() > geo::most_zones) break;
  }
  if (CPLGetLastErrorType() == CE_Failure)
    throw input_error(file, "it is damaged" + gdal_complaint(), "Copy it again.");
  return list;
}

}  // namespace tripcast::io
