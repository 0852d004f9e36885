#pragma once

#include "core/statistics.h"
#include "eta/model.h"

namespace tripcast::eta {

// Errors in seconds, and shares in per cent.
struct error_tally {
  running_mean absolute, relative, covered;

  void add(float error, float horizon);
};

struct method_score {
  static constexpr std::array horizon_minutes{0, 2, 5, 10, 15, 20, 30, 45, 60};  // where each span begins

  std::string name;
  error_tally all;
  std::array<running_mean, 4> benchmark_hits;
  std::array<error_tally, horizon_minutes.size()> by_horizon;
  std::vector<error_tally> by_route, by_link;          // the second is of the time over one link, when it is the next
  std::vector<double> real_minutes, forecast_minutes;  // of a sample

  // The mean over the ETA Accuracy Benchmark's four spans of the share of vehicles that came within its bounds.
  double benchmark() const;
  // `late` is how much later than forecast the vehicle came.
  void add_to_benchmark(float horizon, float late);
};

// The start of the last `test_days` service days. By default they are a quarter of the days or, with fewer than four,
// of the passages.
std::uint32_t test_start(run_table const& table, std::optional<int> test_days);

// Fits on what was known before `from`, and replays the rest. If there is a timetable, it and timetable + delay come
// last.
std::vector<method_score> score_methods(run_table const& table, std::uint32_t from,
                                        std::vector<std::string> const& methods, double quantile,
                                        run_context const& context);

}  // namespace tripcast::eta
