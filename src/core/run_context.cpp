#include "core/run_context.h"

#include <sched.h>

#include <algorithm>

#include "core/error.h"

namespace tripcast {

int available_cores() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

void run_context::warn(std::string const& text) {
  std::scoped_lock const lock(mutex_);
  if (std::ranges::find(warnings, text) != warnings.end()) return;
  warnings.push_back(text);
  if (on_warning) on_warning(text);
}

void run_context::tell(std::string const& text) const {
  std::scoped_lock const lock(mutex_);
  if (on_notice) on_notice(text);
}

void run_context::record(input_log log) {
  if (log.dropped_rows() > 0) warn(log.file + ": " + log.describe_dropped());
  inputs.push_back(std::move(log));
}

void run_context::amend_last_input(std::function<void(input_log&)> const& amend) {
  auto log = std::move(inputs.back());
  inputs.pop_back();
  auto const told = log.file + ": " + log.describe_dropped();
  amend(log);
  if (told != log.file + ": " + log.describe_dropped()) std::erase(warnings, told);
  record(std::move(log));
}

void run_context::check_stop() const {
  if (stop_requested != nullptr && *stop_requested) {
    throw error(fault::interrupted, "", "interrupted", "No output was changed.");
  }
}

void run_context::progress(std::string_view task, double share_done) const {
  check_stop();
  std::scoped_lock const lock(mutex_);
  if (on_progress) on_progress(task, share_done);
}

std::filesystem::path run_context::temporary_path() {
  std::scoped_lock const lock(mutex_);
  if (!temporary_folder_) {
    std::error_code ignored;
    auto const root = temporary_root.empty() ? std::filesystem::temp_directory_path(ignored) : temporary_root;
    temporary_folder_.emplace(root.empty() ? "/tmp" : std::filesystem::absolute(root), "tripcast-",
                              "the temporary folder " + root.string());
  }
  return temporary_folder_->path() / std::to_string(temporary_count_++);
}

}  // namespace tripcast
