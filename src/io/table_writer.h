#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/table.h"
#include "io/session.h"

namespace tripcast::io {

// The extensions that `write_table` knows.
std::vector<std::string> table_extensions();

// Drains the stream into a file whose format follows from its extension.
void write_table(table_stream& rows, std::filesystem::path const& path, session& writing);

void write_csv(table_stream& rows, std::filesystem::path const& path, run_context const& context);
void write_parquet(table_stream& rows, std::filesystem::path const& path, session& writing);

}  // namespace tripcast::io
