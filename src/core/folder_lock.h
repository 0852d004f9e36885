#pragma once

#include <filesystem>
#include <system_error>

namespace tripcast {

// Tells other processes of tripcast that a folder is in use, until this goes or the process ends.
class folder_lock {
 public:
  enum class if_taken { give_up, wait };

  folder_lock(std::filesystem::path const& folder, if_taken then);
  folder_lock(folder_lock const&) = delete;
  folder_lock& operator=(folder_lock const&) = delete;
  ~folder_lock();

  bool is_held() const { return !failure_; }
  // operation_would_block if another process has it.
  std::error_code failure() const { return failure_; }

 private:
  int descriptor_;
  std::error_code failure_;
};

}  // namespace tripcast
