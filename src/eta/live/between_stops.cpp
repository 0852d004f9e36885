#include "eta/live/between_stops.h"

#include <algorithm>
#include <cmath>

namespace tripcast::eta {

void forecast_from(outlook& view, double first, std::span<float const> elapsed, error_quantiles const& errors) {
  arrival_forecast before{view.updated, view.updated, view.updated};
  for (auto call = view.next; call < view.calls.size(); ++call) {
    float const ahead = static_cast<float>(first - view.updated) + elapsed[call] - elapsed[view.next];
    view.calls[call] = before = errors.bounded(view.updated, ahead, 0.5, before);
  }
}

double next_passage(outlook const& view, route_line const& line, float along, std::uint32_t forecast,
                    float link_seconds) {
  constexpr double moving_share = 0.8;  // of a link's time; the rest is spent at its first stop
  double const from = line.departures[view.next - 1], length = line.arrivals[view.next] - from;
  double const left = length > 0 ? std::clamp(1 - (along - from) / length, 0.0, 1.0) : 0;
  double const reached = view.updated + left * (view.next == 1 ? 1 : moving_share) * link_seconds;
  return view.is_at_stop ? std::max<double>(reached, forecast) : reached;
}

}  // namespace tripcast::eta
