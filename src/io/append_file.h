#pragma once

#include <filesystem>
#include <string_view>

namespace tripcast::io {

// Adds whole lines to a text file, which gets `header` first if it is new. A line that a crash or a full disk cut
// short is taken off.
void append_lines(std::filesystem::path const& path, std::string_view header, std::string_view lines);

// Keeps other processes of tripcast out of a folder, which it creates if need be.
class folder_lock {
 public:
  explicit folder_lock(std::filesystem::path const& folder);
  folder_lock(folder_lock const&) = delete;
  folder_lock& operator=(folder_lock const&) = delete;
  ~folder_lock();

 private:
  int descriptor_;
};

}  // namespace tripcast::io
