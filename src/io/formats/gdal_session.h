#pragma once

#include <gdal.h>

#include <filesystem>
#include <memory>
#include <span>
#include <string>

namespace tripcast::io {

template <typename Handle>
using gdal_handle = std::unique_ptr<std::remove_pointer_t<Handle>, void (*)(Handle)>;

template <typename Handle>
gdal_handle<Handle> own(Handle handle, void (*destroy)(Handle)) {
  return {handle, destroy};
}

struct dataset_closer {
  void operator()(GDALDatasetH dataset) const { GDALClose(dataset); }
};
using gdal_dataset = std::unique_ptr<void, dataset_closer>;

struct feature_closer {
  void operator()(OGRFeatureH feature) const { OGR_F_Destroy(feature); }
};
using gdal_feature = std::unique_ptr<std::remove_pointer_t<OGRFeatureH>, feature_closer>;

// Starts GDAL, silent and cut off from the network. Safe to call again.
void start_gdal();

// Null if no driver takes the file. `drivers` and `options` are lists that end in a null pointer, or null.
gdal_dataset open_vectors(std::filesystem::path const& path, char const* const* drivers, char const* const* options);

// Text that begins with a brace.
gdal_dataset open_geojson(std::string const& text);

// GDAL's last complaint in brackets, or nothing.
std::string gdal_complaint();

}  // namespace tripcast::io
