#pragma once

#include <filesystem>
#include <span>
#include <string_view>

#include "core/run_context.h"

namespace tripcast::io {

// Unpacks the files of these names, from whatever folder of the zip, into a temporary folder named like the zip.
std::filesystem::path unpack_files(std::filesystem::path const& zip, std::span<std::string_view const> names,
                                   run_context& context);

// Throws if a zip says that it unpacks to more than `unpack_files` would allow. GDAL reads no more than it says.
void require_modest_zip(std::filesystem::path const& zip);

}  // namespace tripcast::io
