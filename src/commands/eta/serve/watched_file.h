#pragma once

#include <filesystem>
#include <string>
#include <utility>

namespace tripcast::commands::serve {

// A file, or a folder of files, that may be replaced while the server runs.
class watched_file {
 public:
  explicit watched_file(std::filesystem::path path) : path_(std::move(path)), taken_(stamp()), seen_(taken_) {}

  // True once for each change, when two looks in a row agree, so that a copy under way is left to finish.
  bool has_changed() {
    auto const before = std::exchange(seen_, stamp());
    return seen_ == before && std::exchange(taken_, seen_) != seen_;
  }

 private:
  std::uintmax_t stamp() const {
    std::error_code absent;
    auto const stamp_of = [&](std::filesystem::path const& path) -> std::uintmax_t {
      return std::filesystem::last_write_time(path, absent).time_since_epoch().count() +
             std::filesystem::file_size(path, absent);
    };
    if (!std::filesystem::is_directory(path_, absent)) return stamp_of(path_);
    std::uintmax_t sum = 0;
    for (auto const& entry : std::filesystem::directory_iterator(path_, absent))
      sum += entry.path().extension() == ".txt" ? stamp_of(entry) : 0;
    return sum;
  }

  std::filesystem::path path_;
  std::uintmax_t taken_, seen_;
};

}  // namespace tripcast::commands::serve
