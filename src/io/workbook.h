#pragma once

#include <filesystem>
#include <string>

#include "core/table.h"

namespace tripcast::io {

// One sheet of an xlsx or ods workbook as CSV text, titles and all. With no name, the only sheet that has cells.
std::string sheet_as_csv(std::filesystem::path const& path, std::string const& sheet);

void write_workbook(table_stream& rows, std::filesystem::path const& path);

}  // namespace tripcast::io
