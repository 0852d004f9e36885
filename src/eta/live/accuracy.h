#pragma once

#include <array>
#include <span>
#include <vector>

#include "core/statistics.h"
#include "eta/model.h"

namespace tripcast::eta {

// How forecasts have fared over about the last hour. For each stop of a run and each horizon, the one that is judged
// is the first to have come within that horizon.
class rolling_accuracy {
 public:
  static constexpr std::array horizon_minutes{2, 5, 10, 20, 40};
  using promises = std::array<arrival_forecast, horizon_minutes.size()>;  // zeros where none was made

  struct tally {
    running_mean error_seconds, covered;
  };

  static void note(promises& made, arrival_forecast forecast, std::uint32_t now);
  void judge(promises const& made, std::uint32_t passage);
  void fade_to(std::uint32_t now);

  std::array<tally, horizon_minutes.size()> tallies;

 private:
  std::uint32_t now_ = 0;
};

}  // namespace tripcast::eta
