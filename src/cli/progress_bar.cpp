#include "cli/progress_bar.h"

#include <algorithm>
#include <format>
#include <ostream>
#include <utility>

#include "cli/summary.h"

namespace tripcast::cli {

void progress_bar::operator()(std::string_view task, double share_done) {
  constexpr char const* wipe_line = "\r\x1b[K";
  constexpr int width = 24;
  if (task.empty()) {
    if (std::exchange(is_shown_, false)) *terminal_ << wipe_line << std::flush;
    return;
  }
  auto const now = std::chrono::steady_clock::now();
  if (now < next_draw_) return;
  next_draw_ = now + std::chrono::milliseconds(100);
  is_shown_ = true;
  double const share = std::clamp(share_done, 0.0, 1.0);
  *terminal_ << wipe_line
             << std::format("[{:<{}}] {:3.0f}% {:.44}", std::string(static_cast<std::size_t>(share * width), '#'),
                            width, 100 * share, printable(std::string(task)))
             << std::flush;
}

}  // namespace tripcast::cli
