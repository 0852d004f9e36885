#pragma once

#include <filesystem>
#include <string>

#include "core/run_context.h"

namespace tripcast::io {

// A user's text file as plain UTF-8: the file itself, or a temporary copy if it is compressed or in another encoding.
class text_file {
 public:
  text_file(std::filesystem::path const& path, run_context& context);
  // Text that is already in memory.
  text_file(run_context& context, std::string_view text);
  text_file(text_file const&) = delete;
  text_file& operator=(text_file const&) = delete;
  ~text_file();

  std::filesystem::path const& path() const { return path_; }
  // The encoding that it was converted from, if any.
  std::string const& encoding() const { return encoding_; }

 private:
  void replace_with(std::filesystem::path copy);

  std::filesystem::path path_;
  std::string encoding_;
  bool is_copy_ = false;
};

}  // namespace tripcast::io
