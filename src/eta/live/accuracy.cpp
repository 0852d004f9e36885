#include "eta/live/accuracy.h"

#include <algorithm>
#include <cmath>

namespace tripcast::eta {

void rolling_accuracy::note(promises& made, arrival_forecast forecast, std::uint32_t now) {
  auto const* const horizon = std::ranges::lower_bound(horizon_minutes, seconds_from(now, forecast.arrival) / 60);
  if (horizon == horizon_minutes.end()) return;
  if (auto& own = made.at(horizon - horizon_minutes.begin()); own.arrival == 0) own = forecast;
}

void rolling_accuracy::judge(promises const& made, std::uint32_t passage) {
  for (auto const& [one, own] : std::views::zip(made, tallies)) {
    if (one.arrival == 0) continue;
    own.error_seconds.add(std::abs(seconds_from(one.arrival, passage)));
    own.covered.add(passage >= one.low && passage <= one.high ? 1 : 0);
  }
}

void rolling_accuracy::fade_to(std::uint32_t now) {
  double const kept =
      std::exp(-std::clamp(seconds_from(std::exchange(now_, now), now) / seconds_per_hour, 0.0F, 30.0F));
  for (auto& own : tallies) {
    for (auto* mean : {&own.error_seconds, &own.covered}) mean->sum *= kept, mean->weight *= kept;
  }
}

}  // namespace tripcast::eta
