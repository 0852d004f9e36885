#pragma once

#include <chrono>
#include <cstdint>
#include <string>

namespace tripcast {

// Seconds since 1970, on the local clock unless a name or a flag says that they are an instant (UTC).
using epoch_seconds = std::int64_t;
// Days since 1970-01-01.
using epoch_day = std::int32_t;

constexpr int seconds_per_hour = 3600;
constexpr int seconds_per_day = 86400;
constexpr int hours_per_day = 24;

constexpr epoch_day day_of(epoch_seconds time) {
  return static_cast<epoch_day>((time >= 0 ? time : time - seconds_per_day + 1) / seconds_per_day);
}
constexpr epoch_seconds midnight_of(epoch_day day) { return epoch_seconds{day} * seconds_per_day; }
constexpr int second_of_day(epoch_seconds time) { return static_cast<int>(time - midnight_of(day_of(time))); }
constexpr int hour_of(epoch_seconds time) { return second_of_day(time) / seconds_per_hour; }
// Large tables keep their times in 32 bits, which reach from 1970 to 2105.
constexpr bool fits_32_bits(epoch_seconds time) { return time >= 0 && time < epoch_seconds{1} << 32; }
// Monday is 0.
constexpr int weekday_of(epoch_day day) { return (day % 7 + 10) % 7; }

struct civil_date {
  int year, month, day;
};
civil_date civil(epoch_day day);
epoch_day day_from(civil_date date);
bool exists(civil_date date);

std::string date_text(epoch_day day);       // 2024-03-31
std::string time_text(epoch_seconds time);  // 2024-03-31 08:00:00

// A time zone that remembers its last look-up, so each thread needs its own copy.
class local_clock {
 public:
  explicit local_clock(std::string const& zone_name);

  epoch_seconds to_local(epoch_seconds instant);
  // A clock time that comes twice is taken the first time; one that is skipped, by the offset before the change.
  epoch_seconds to_instant(epoch_seconds local);
  // Whether the clocks jumped over this time in spring.
  bool is_skipped(epoch_seconds local) { return to_local(to_instant(local)) != local; }

 private:
  void remember(std::chrono::sys_info const& period);

  std::chrono::time_zone const* zone_;
  epoch_seconds begin_ = 0, end_ = 0, offset_ = 0;
};

}  // namespace tripcast
