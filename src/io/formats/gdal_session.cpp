#include "io/formats/gdal_session.h"

#include <cpl_conv.h>
#include <cpl_http.h>
#include <ogr_srs_api.h>

#include <array>
#include <mutex>

#include "core/error.h"
#include "io/zip_folder.h"

namespace tripcast::io {
namespace {

CPLHTTPResult* refuse_download(char const*, CSLConstList, GDALProgressFunc, void*, CPLHTTPFetchWriteFunc, void*,
                               void*) {
  auto* const result = static_cast<CPLHTTPResult*>(CPLCalloc(1, sizeof(CPLHTTPResult)));
  result->nStatus = 1;
  return result;
}

}  // namespace

void start_gdal() {
  static std::once_flag started;
  std::call_once(started, [] {
    CPLSetErrorHandler(CPLQuietErrorHandler);
    CPLSetConfigOption("GDAL_DRIVER_PATH", "disable");
    CPLSetConfigOption("OGR_GEOJSON_MAX_OBJ_SIZE", "500");
    CPLHTTPSetFetchCallback(refuse_download, nullptr);
    OSRSetPROJEnableNetwork(0);
    GDALAllRegister();
    // These formats are pointers to other files and servers.
    for (char const* name : {"OGR_VRT", "VRT", "GTI", "GDALG", "WFS", "OAPIF", "HTTP", "ADBC"}) {
      if (auto* const driver = GDALGetDriverByName(name)) {
        GDALDeregisterDriver(driver);
        GDALDestroyDriver(driver);
      }
    }
  });
}

gdal_dataset open_vectors(std::filesystem::path const& path, char const* const* drivers, char const* const* options) {
  start_gdal();
  CPLErrorReset();
  std::error_code missing;
  auto const on_disk = std::filesystem::canonical(path, missing);  // and so neither a URL nor a virtual path
  if (missing) throw input_error(path.string(), "cannot be read (" + missing.message() + ")", "Check the path.");
  if (std::filesystem::is_regular_file(on_disk)) require_modest_zip(path);
  return gdal_dataset(GDALOpenEx(on_disk.c_str(), GDAL_OF_VECTOR | GDAL_OF_READONLY, drivers, options, nullptr));
}

gdal_dataset open_geojson(std::string const& text) {
  start_gdal();
  constexpr std::array<char const*, 2> drivers{"GeoJSON", nullptr};
  return gdal_dataset(text.starts_with('{') ? GDALOpenEx(text.c_str(), GDAL_OF_VECTOR | GDAL_OF_READONLY,
                                                         drivers.data(), nullptr, nullptr)
                                            : nullptr);
}

std::string gdal_complaint() {
  std::string const message = CPLGetLastErrorMsg();
  return message.empty() ? "" : " (" + message + ")";
}

}  // namespace tripcast::io
