#include "io/table_writer.h"

#include "core/files.h"
#include "io/format_library.h"

namespace tripcast::io {

std::vector<std::string> table_extensions() { return {".csv", ".csv.gz", ".parquet", ".xlsx"}; }

void write_table(table_stream& rows, std::filesystem::path const& path, session& writing) {
  if (extension_of(path) == ".parquet") {
    write_parquet(rows, path, writing);
  } else if (extension_of(path) == ".xlsx") {
    formats().write_workbook(rows, path);
  } else {
    write_csv(rows, path, writing.context);
  }
}

}  // namespace tripcast::io
