#include "io/text_file.h"

#include <archive.h>
#include <iconv.h>
#include <uchardet/uchardet.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <memory>
#include <optional>
#include <vector>

#include "core/error.h"
#include "core/files.h"

namespace tripcast::io {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t block_bytes = 1 << 18, most_line_bytes = 1 << 20;
// Real tables shrink about tenfold. Only a file made to fill the disk passes both of these.
constexpr std::size_t most_unpacked_ratio = 500, any_ratio_below_bytes = std::size_t{1} << 28;

// Returns false if the file is not compressed.
bool unpack(fs::path const& path, std::function<fs::path()> const& target, run_context const& context) {
  std::unique_ptr<archive, int (*)(archive*)> const packed(archive_read_new(), archive_read_free);
  archive_read_support_filter_gzip(packed.get());
  archive_read_support_format_raw(packed.get());
  archive_read_support_format_empty(packed.get());
  auto const damaged = [&] { return input_error(path.string(), "the compressed file is damaged", "Copy it again."); };
  if (archive_read_open_filename(packed.get(), path.c_str(), block_bytes) != ARCHIVE_OK) throw damaged();
  if (archive_filter_code(packed.get(), 0) == ARCHIVE_FILTER_NONE) return false;
  archive_entry* entry = nullptr;
  if (archive_read_next_header(packed.get(), &entry) != ARCHIVE_OK) throw damaged();

  std::size_t room = std::max<std::size_t>(any_ratio_below_bytes, most_unpacked_ratio * fs::file_size(path));
  binary_file copy(target(), "wb");
  std::vector<char> block(block_bytes);
  while (auto const found = archive_read_data(packed.get(), block.data(), block.size())) {
    if (found < 0) throw damaged();
    if (static_cast<std::size_t>(found) > room) {
      throw input_error(path.string(), "it unpacks to over 500 times its size", "If that is right, unpack it first.");
    }
    room -= found;
    copy.write(block.data(), found);
    context.check_stop();
  }
  copy.close();
  return true;
}

// The sample may end inside a character.
bool is_utf8(std::string sample) {
  std::unique_ptr<void, int (*)(iconv_t)> const converter(iconv_open("UTF-8", "UTF-8"), iconv_close);
  std::string copy(sample.size(), '\0');
  char *in = sample.data(), *out = copy.data();
  std::size_t left = sample.size(), room = copy.size();
  return !sample.contains('\0') && (iconv(converter.get(), &in, &left, &out, &room) == 0 || errno == EINVAL);
}

// The encoding of a file, or nothing if it can be read as it is. Only lines with other than ASCII are evidence.
std::optional<std::string> foreign_encoding(fs::path const& path, std::string const& name, run_context const& context) {
  auto const is_foreign = [](char byte) { return static_cast<signed char>(byte) <= 0; };
  binary_file file(path, "rb");
  std::string block(block_bytes, '\0'), evidence;
  for (std::size_t unbroken = 0;;) {
    std::string_view const bytes(block.data(), file.read(block.data(), block.size()));
    if (bytes.empty()) break;
    context.check_stop();
    unbroken = bytes.contains('\n') || bytes.contains('\r') ? 0 : unbroken + bytes.size();
    if (unbroken >= most_line_bytes)
      throw input_error(name, "it has a line of over a megabyte", "Check that this is a table.");
    if (evidence.size() >= block_bytes) continue;
    signed char least = 1;
    for (char const byte : bytes) least = std::min(least, static_cast<signed char>(byte));
    for (std::size_t begin = 0; least <= 0 && begin < bytes.size();) {
      auto const line = bytes.substr(begin, std::min(bytes.find('\n', begin), bytes.size()) + 1 - begin);
      if (std::ranges::any_of(line, is_foreign)) evidence += line;
      begin += line.size();
    }
  }
  if (is_utf8(evidence)) return std::nullopt;  // the detector takes UTF-8 with an emoji for a code page
  std::unique_ptr<uchardet, void (*)(uchardet_t)> const detector(uchardet_new(), uchardet_delete);
  uchardet_handle_data(detector.get(), evidence.data(), evidence.size());
  uchardet_data_end(detector.get());
  return uchardet_get_charset(detector.get());
}

// Returns false if the bytes are not text in that encoding.
bool convert(fs::path const& source, std::string const& encoding, fs::path const& target) {
  if (encoding.empty()) return false;
  auto* const opened = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<std::intptr_t>(opened) == -1) return false;
  std::unique_ptr<void, int (*)(iconv_t)> const converter(opened, iconv_close);
  binary_file from(source, "rb"), to(target, "wb");
  std::vector<char> in(block_bytes), out(4 * block_bytes);
  std::size_t waiting = 0;
  while (auto const found = from.read(in.data() + waiting, in.size() - waiting)) {
    waiting += found;
    char *next = in.data(), *end = out.data();
    std::size_t room = out.size();
    if (iconv(opened, &next, &waiting, &end, &room) == static_cast<std::size_t>(-1) && errno != EINVAL) return false;
    if (std::find(out.data(), end, '\0') != end) return false;
    to.write(out.data(), end - out.data());
    std::memmove(in.data(), next, waiting);  // a character that the block cut in two
  }
  to.close();
  return waiting == 0;
}

}  // namespace

text_file::text_file(fs::path const& path, run_context& context) : path_(fs::absolute(path)) {
  context.files_read.insert(path_);
  fs::path copy;
  if (unpack(path, [&] { return copy = context.temporary_path(); }, context)) replace_with(copy);
  if (auto const foreign = foreign_encoding(path_, path.string(), context)) {
    copy = context.temporary_path();
    if (!convert(path_, *foreign, copy)) {
      throw input_error(path.string(), "this is not text in any encoding that can be recognised",
                        "Save it as UTF-8 CSV, as .xlsx or as .parquet.");
    }
    encoding_ = *foreign;
    replace_with(copy);
  }
}

text_file::text_file(run_context& context, std::string_view text) : path_(context.temporary_path()), is_copy_(true) {
  write_text(path_, text);
}

text_file::~text_file() { replace_with({}); }

void text_file::replace_with(fs::path copy) {
  std::error_code ignored;
  if (is_copy_) fs::remove(path_, ignored);
  path_ = std::move(copy);
  is_copy_ = true;
}

}  // namespace tripcast::io
