#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "core/cluster.h"
#include "core/input_log.h"
#include "core/private_folder.h"

namespace tripcast {

int available_cores();

// What a job may use, and how it tells the front what is happening.
class run_context {
 public:
  int threads = available_cores();
  std::uint64_t seed = 0;
  std::size_t memory_bytes = std::size_t{1} << 30;  // for buffers that can spill to disk
  std::filesystem::path temporary_root;             // the system's, if empty
  std::atomic<bool> const* stop_requested = nullptr;
  std::function<void(std::string_view task, double share_done)> on_progress;
  std::function<void(std::string const&)> on_warning, on_notice;

  std::optional<cluster_part> part;

  std::set<std::filesystem::path> files_read;  // which no output may replace
  std::vector<input_log> inputs;
  std::vector<std::string> warnings;

  void warn(std::string const& text);
  // What a long-running job says as it goes. It is not kept.
  void tell(std::string const& text) const;
  // Keeps the log for the summary, and warns of dropped rows.
  void record(input_log log);

  // For rows that turn out to be of no use only after their file has been read.
  void amend_last_input(std::function<void(input_log&)> const& amend);

  // Throws if the user has asked to stop.
  void check_stop() const;
  // Shows progress and checks for a stop. Any thread may call it.
  void progress(std::string_view task, double share_done) const;

  // An unused name in a private folder that is removed with the context.
  std::filesystem::path temporary_path();

 private:
  mutable std::mutex mutex_;
  std::optional<private_folder> temporary_folder_;
  std::size_t temporary_count_ = 0;
};

}  // namespace tripcast
