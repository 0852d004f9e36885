#include <algorithm>
#include <set>

#include "commands/eta/inputs.h"
#include "commands/eta/positions.h"
#include "commands/eta/serve/sources.h"
#include "io/gtfs.h"

namespace tripcast::commands::serve {
namespace {

using std::chrono::steady_clock;

// Holds one hour of the file in order. The rest waits in partitions, which spill to disk.
class replay : public position_source {
 public:
  replay(geo::timetable const& feed, std::uint32_t resume_at, call const& job)
      : trips_(feed.trip_ids), routes_(feed.route_ids), parts_(job.context), speed_(job.args.number("speed")) {
    auto const from = std::max(instant_of(job.args, "from", feed.timezone).value_or(0), resume_at + 1);
    end_ = instant_of(job.args, "to", feed.timezone).value_or(-1);
    std::uint32_t first = -1, last = 0, earliest = -1, latest = 0;
    auto const add = [&](eta::position_report const& one) {
      earliest = std::min(earliest, one.time), latest = std::max(latest, one.time);
      if (one.time < from || one.time > end_) return;
      parts_.add(one.time / seconds_per_hour % partition_count, one);
      hours_.insert(hours_.end(), one.time / seconds_per_hour);
      first = std::min(first, one.time), last = std::max(last, one.time);
    };
    auto log = read_positions(job.args.all("replay"), feed, {vehicles_, add}, job);
    log.require_rows();
    job.files.require_columns_used();
    job.context.record(std::move(log));
    if (last == 0 && resume_at == 0)
      throw call_error("no position lies between --from and --to",
                       std::format("They run from {} to {}.", local_text(earliest, feed.timezone),
                                   local_text(latest, feed.timezone)));
    end_ = job.args.has("to") ? end_ : std::max(last, resume_at);
    now_ = last != 0 ? first - 1 : resume_at;
    due_ = now_ + 1;
  }

  delivery take() override {
    constexpr std::uint32_t step_seconds = 30, longest_silence = 600;
    if (std::min<double>(due_, end_) < now_ + 1) std::this_thread::sleep_for(std::chrono::milliseconds(50));
    auto const wall = steady_clock::now();
    due_ += speed_ * std::chrono::duration<double>(wall - wall_.value_or(wall)).count();
    wall_ = wall;
    auto const target = static_cast<std::uint32_t>(std::min<double>(due_, end_));
    // Whole steps, once a second or more often, as a polled feed would give them.
    auto const step = static_cast<std::uint32_t>(std::clamp<double>(speed_, 1, step_seconds));
    if (target < std::min(now_ + step, end_) && has_begun_) {
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
      return {now_};
    }
    has_begun_ = true;
    now_ = std::max(now_, std::min(now_ + step, end_));
    if (has_next() && hour_[next_].time > now_ + longest_silence) due_ = now_ = hour_[next_].time;  // skips the night
    delivery made{.now = now_, .is_behind = now_ + step <= target};
    for (; has_next() && hour_[next_].time <= now_; ++next_) {
      auto const& one = hour_[next_];
      made.positions.emplace_back(vehicles_[one.vehicle], one.trip != no_id ? trips_[one.trip] : "",
                                  one.route != no_id ? routes_[one.route] : "",
                                  one.start_time != eta::no_start ? io::service_time_text(one.start_time) : "",
                                  one.time, one.place());
    }
    return made;
  }

  std::string describe() const override { return now_ < end_ ? "replay" : "replay, ended"; }

 private:
  bool has_next() {
    if (next_ < hour_.size()) return true;
    if (hours_.empty()) return false;
    auto const hour = hours_.extract(hours_.begin()).value();
    hour_ = parts_.take(hour % partition_count);
    std::erase_if(hour_, [&](eta::position_report const& one) {
      bool const is_later = one.time / seconds_per_hour != hour;
      if (is_later) parts_.add(hour % partition_count, one);
      return is_later;
    });
    radix_sort(hour_, [](eta::position_report const& one) { return one.time; });
    next_ = 0;
    return true;
  }

  id_pool trips_, routes_, vehicles_;
  partitions<eta::position_report> parts_;
  std::set<std::uint32_t> hours_;  // that are still to come
  std::vector<eta::position_report> hour_;
  std::size_t next_ = 0;
  double speed_, due_ = 0;
  std::uint32_t now_ = 0, end_ = 0;
  bool has_begun_ = false;
  std::optional<steady_clock::time_point> wall_;
};

}  // namespace

std::unique_ptr<position_source> replay_source(geo::timetable const& feed, std::uint32_t resume_at, call const& job) {
  return std::make_unique<replay>(feed, resume_at, job);
}

}  // namespace tripcast::commands::serve
