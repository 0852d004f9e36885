#include "io/append_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <fstream>

#include "core/error.h"
#include "core/files.h"

namespace tripcast::io {
namespace {

namespace fs = std::filesystem;

// Returns the bytes that are left.
std::uintmax_t keep_whole_lines(fs::path const& path) {
  std::ifstream file(path, std::ios::binary | std::ios::ate);
  if (!file) return 0;
  std::streamoff const size = file.tellg();
  auto whole = size;
  while (whole > 0 && file.seekg(whole - 1).peek() != '\n') --whole;
  if (whole < size) fs::resize_file(path, whole);
  return whole;
}

}  // namespace

void append_lines(fs::path const& path, std::string_view header, std::string_view lines) {
  auto const before = keep_whole_lines(path);
  try {
    binary_file file(path, "ab");
    if (before == 0) file.write(header);
    file.write(lines);
    file.close();
  } catch (error const&) {
    std::error_code ignored;
    fs::resize_file(path, before, ignored);
    throw;
  }
}

}  // namespace tripcast::io
