#pragma once

#include <array>
#include <span>

#include "core/calendar.h"
#include "counts/flows.h"

namespace tripcast::counts {

struct day_kind {
  int weekday;  // that it is like
  int sort;     // 0 a working day, 1 the other days of the weekend, 2 the day of rest or a holiday
  bool is_special;

  static day_kind of(epoch_day day, calendar const& days);
};

// What a sensor's days so far say about its next ones: how they have departed from the calendar's expectation, in level
// and in shape, over several spans. A departure is a share of the expected root plus one.
class sensor_memory {
 public:
  static constexpr std::size_t signs = 17;

  // Days come in order. One with too few counts is passed over.
  void observe(epoch_day day, day_kind kind, std::span<float const> roots, std::span<float const> expected);

  int days_seen() const { return seen_; }
  epoch_day last_day() const { return last_day_; }
  int last_sort() const { return last_sort_; }
  // How far the last day's level was from that of the last four weeks.
  float surprise() const { return medians_[0] - medians_[3]; }

  // The departure over the long run.
  float lasting(day_kind kind, std::size_t period) const { return lasting_level() + shapes_[slow][kind.sort][period]; }
  // Signs that the departure will differ from that. `network` is the surprise of the median sensor.
  void write_signs(day_kind kind, std::size_t period, std::size_t periods, float network, float scale,
                   float* signs_out) const;
  // The typical size of a root's error.
  float noise(day_kind kind, std::size_t period) const;

 private:
  using by_period = std::array<float, most_periods>;
  enum pace { latest, fast, middling, slow };
  static constexpr std::array<int, 6> spans{1, 3, 7, 28, 91, 364};

  float lasting_level() const;
  void remember_level(float level);
  float median_of_last(int count, int skipped = 0) const;

  epoch_day last_day_ = 0;
  int seen_ = 0, last_sort_ = 0;
  std::array<int, 3> seen_of_sort_{};
  std::array<float, 2 * 364> levels_{};  // a ring
  std::array<float, spans.size()> medians_{};
  float half_year_ = 0, trend_ = 0, evening_ = 0;
  std::array<float, 3> sort_level_{};
  std::array<float, 7> weekday_level_{};
  by_period last_shape_{};
  std::array<std::array<by_period, 3>, 4> shapes_{};  // by pace and sort of day
  std::array<by_period, 7> weekday_shape_{};
  std::array<by_period, 3> noise_{};
};

}  // namespace tripcast::counts
