#pragma once

#include <mutex>
#include <thread>

#include "commands/command.h"
#include "geo/timetable.h"
#include "io/http_client.h"
#include "io/realtime.h"

namespace tripcast::commands::serve {

struct delivery {
  std::uint32_t now = 0;
  std::vector<io::vehicle_position> positions;
  bool is_behind = false;  // more is waiting already
};

// Where positions come from, and the clock that goes with them.
class position_source {
 public:
  virtual ~position_source() = default;
  // Waits a moment at most. `now` never goes back, and has moved on whenever there are positions.
  virtual delivery take() = 0;
  virtual std::string describe() const = 0;
  // Empty if there is none.
  virtual std::string problem() const { return ""; }
};

// Positions that are polled or posted, on the wall clock.
class live_source : public position_source {
 public:
  // With no URL, it polls nothing.
  live_source(io::fetch_request request, int poll_seconds, int expiry_seconds);

  // Any thread may call it. Returns false if too many are waiting.
  bool post(std::vector<io::vehicle_position> positions);

  delivery take() override;
  std::string describe() const override { return request_.url.empty() ? "posted positions" : "polled feed"; }
  std::string problem() const override;

 private:
  std::string poll(std::stop_token const& stop);

  io::fetch_request request_;
  int expiry_seconds_;
  std::uint32_t now_ = 0;
  mutable std::mutex mutex_;
  std::vector<io::vehicle_position> waiting_;
  std::string problem_;
  std::jthread poller_;
};

// --replay, from just after `resume_at` if that is later than --from.
std::unique_ptr<position_source> replay_source(geo::timetable const& feed, std::uint32_t resume_at, call const& job);

std::uint32_t wall_clock();

}  // namespace tripcast::commands::serve
