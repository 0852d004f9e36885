#include <algorithm>
#include <condition_variable>
#include <format>
#include <utility>

#include "commands/eta/serve/sources.h"

namespace tripcast::commands::serve {

std::uint32_t wall_clock() {
  return static_cast<std::uint32_t>(std::chrono::system_clock::to_time_t(std::chrono::system_clock::now()));
}

live_source::live_source(io::fetch_request request, int poll_seconds, int expiry_seconds)
    : request_(std::move(request)), expiry_seconds_(expiry_seconds) {
  if (request_.url.empty()) return;
  poller_ = std::jthread([this, poll_seconds](std::stop_token const& stop) {
    std::condition_variable_any never;
    while (!stop.stop_requested()) {
      auto const next = std::chrono::steady_clock::now() + std::chrono::seconds(poll_seconds);
      auto const fault = poll(stop);
      std::unique_lock lock(mutex_);
      problem_ = fault.empty() ? "" : "the upstream feed " + fault;
      never.wait_until(lock, stop, next, [] { return false; });
    }
  });
}

// Returns what is wrong with the feed.
std::string live_source::poll(std::stop_token const& stop) {
  auto const bytes = io::fetch(request_, stop);
  if (!bytes) return bytes.error();
  auto positions = io::parse_positions(*bytes, false);
  if (!positions) return positions.error();
  auto const age =
      positions->empty() ? 0 : wall_clock() - std::ranges::max(*positions, {}, &io::vehicle_position::time).time;
  if (!post(std::move(*positions))) return "gives positions faster than they can be used";
  return age > expiry_seconds_ ? std::format("is stale: its newest position is over {} s old", expiry_seconds_) : "";
}

bool live_source::post(std::vector<io::vehicle_position> positions) {
  std::scoped_lock const lock(mutex_);
  if (waiting_.size() + positions.size() > 2 * io::most_positions) return false;
  waiting_.append_range(positions | std::views::as_rvalue);
  return true;
}

delivery live_source::take() {
  std::this_thread::sleep_for(std::chrono::milliseconds(50));
  auto const time = wall_clock();
  if (time <= now_) return {now_};
  std::scoped_lock const lock(mutex_);
  return {now_ = time, std::exchange(waiting_, {})};
}

std::string live_source::problem() const {
  std::scoped_lock const lock(mutex_);
  return problem_;
}

}  // namespace tripcast::commands::serve
