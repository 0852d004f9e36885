#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "core/folder_lock.h"

namespace tripcast {

// A folder that only its owner can enter, and that goes when this does. One that a killed process left is removed by
// the next to be made beside it on the same machine.
class private_folder {
 public:
  // A failure is said to be of `subject`.
  private_folder(std::filesystem::path const& parent, std::string const& prefix, std::string const& subject);
  private_folder(private_folder const&) = delete;
  private_folder& operator=(private_folder const&) = delete;
  ~private_folder();

  std::filesystem::path const& path() const { return path_; }

 private:
  std::filesystem::path path_;
  std::optional<folder_lock> lock_;
};

}  // namespace tripcast
