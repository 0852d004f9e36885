#include "io/zip_folder.h"

#include <archive.h>
#include <archive_entry.h>

#include <algorithm>
#include <memory>

#include "core/error.h"
#include "core/files.h"
#include "core/text.h"

namespace tripcast::io {

namespace {

using zip_reader = std::unique_ptr<archive, int (*)(archive*)>;

std::int64_t room_for(std::filesystem::path const& zip) {
  return static_cast<std::int64_t>(std::max<std::uintmax_t>(256 << 20, 100 * std::filesystem::file_size(zip)));
}

error zip_bomb(std::filesystem::path const& zip) {
  return input_error(zip.string(), "it unpacks to over 256 MB and 100 times its size",
                     "If it is sound, unpack it, or save it as CSV.");
}

}  // namespace

void require_modest_zip(std::filesystem::path const& zip) {
  zip_reader const reader(archive_read_new(), archive_read_free);
  archive_read_support_format_zip_seekable(reader.get());
  if (archive_read_open_filename(reader.get(), zip.c_str(), 1 << 16) != ARCHIVE_OK) return;
  archive_entry* entry = nullptr;
  auto room = room_for(zip);
  for (int status = 0;
       (status = archive_read_next_header(reader.get(), &entry)) == ARCHIVE_OK || status == ARCHIVE_WARN;) {
    room -= archive_entry_size(entry);
    if (room < 0) throw zip_bomb(zip);
  }
}

std::filesystem::path unpack_files(std::filesystem::path const& zip, std::span<std::string_view const> names,
                                   run_context& context) {
  require_file(zip);
  zip_reader const reader(archive_read_new(), archive_read_free);
  auto const unreadable = [&] {
    auto const* cause = archive_error_string(reader.get());
    return input_error(
        zip.string(),
        std::string("this is not a whole zip file (") + (cause != nullptr ? cause : "no cause given") + ")",
        "Download it again.");
  };
  archive_read_support_format_zip(reader.get());
  if (archive_read_open_filename(reader.get(), zip.c_str(), 1 << 16) != ARCHIVE_OK) throw unreadable();
  auto folder = context.temporary_path() / zip.filename();
  std::filesystem::create_directories(folder);
  auto room = room_for(zip);
  std::vector<char> bytes(1 << 18);
  archive_entry* entry = nullptr;
  for (int status = 0; (status = archive_read_next_header(reader.get(), &entry)) != ARCHIVE_EOF;) {
    if (status < ARCHIVE_WARN) throw unreadable();
    auto const* inner = archive_entry_pathname(entry);
    auto const name = std::filesystem::path(inner != nullptr ? inner : "").filename().string();
    if (std::ranges::count(names, name) == 0) continue;
    if (std::filesystem::exists(folder / name))
      throw input_error(zip.string(), "it holds " + in_quotes(name) + " twice", "Give a zip of one feed.");
    binary_file file(folder / name, "wb");
    for (la_ssize_t count = 0; (count = archive_read_data(reader.get(), bytes.data(), bytes.size())) != 0;) {
      context.check_stop();
      if (count < 0) throw unreadable();
      room -= count;
      if (room < 0) throw zip_bomb(zip);
      file.write(bytes.data(), count);
    }
    file.close();
  }
  return folder;
}

}  // namespace tripcast::io
