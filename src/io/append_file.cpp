#include "io/append_file.h"

#include <fcntl.h>
#include <sys/file.h>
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

folder_lock::folder_lock(fs::path const& folder) {
  fs::create_directories(folder);
  descriptor_ = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor_ < 0) throw file_error(folder.string(), "be opened");
  if (flock(descriptor_, LOCK_EX | LOCK_NB) == 0) return;
  close(descriptor_);
  throw call_error("another server is writing to " + folder.string(), "Stop it, or give this one its own --data.");
}

folder_lock::~folder_lock() { close(descriptor_); }

}  // namespace tripcast::io
