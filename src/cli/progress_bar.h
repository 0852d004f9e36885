#pragma once

#include <chrono>
#include <iosfwd>
#include <string_view>

namespace tripcast::cli {

// One line that is redrawn in place. It appears only once the job has proved to be long.
class progress_bar {
 public:
  explicit progress_bar(std::ostream& terminal, std::chrono::milliseconds delay = std::chrono::milliseconds(400))
      : terminal_(&terminal), next_draw_(std::chrono::steady_clock::now() + delay) {}

  // An empty task wipes the line.
  void operator()(std::string_view task, double share_done);

 private:
  std::ostream* terminal_;
  std::chrono::steady_clock::time_point next_draw_;
  bool is_shown_ = false;
};

}  // namespace tripcast::cli
