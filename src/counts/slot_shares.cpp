#include "counts/slot_shares.h"

#include <cmath>
#include <numeric>

#include "core/parallel.h"
#include "core/statistics.h"

namespace tripcast::counts {

slot_shares learn_slot_shares(count_series<float> const& series, flow_grid const& roots, calendar const& days,
                              run_context const& context) {
  slot_shares learnt{series.usual_slot_seconds()};
  std::size_t const slots = learnt.slots(), per_period = slots / roots.periods;
  learnt.shares.assign(roots.sensors * 2 * slots, 1);
  learnt.noise.resize(roots.sensors);
  if (per_period == 1) return learnt;
  std::vector<std::size_t> is_off;
  for (auto day = roots.first_day; day < roots.end_day; ++day) is_off.push_back(days.is_working_day(day) ? 0 : 1);

  parallel_for(context, roots.sensors, [&](std::size_t sensor) {
    float* const shares = &learnt.shares[sensor * 2 * slots];
    auto const for_sound_slots = [&](std::size_t stride, auto const& visit) {
      auto const& readings = series.readings[sensor];
      for (std::size_t i = 0; i < readings.size() && series.slot_seconds[sensor] == learnt.slot_seconds; i += stride) {
        auto const [time, count] = readings[i];
        auto const day = static_cast<epoch_day>(time / seconds_per_day);
        std::uint32_t const slot = time % seconds_per_day / learnt.slot_seconds;
        float const root =
            roots.has(day) ? roots.at(sensor, day)[slot / static_cast<std::uint32_t>(per_period)] : no_flow;
        if (!std::isnan(root)) visit(shares[is_off[day - roots.first_day] * slots + slot], count, root);
      }
    };
    std::fill_n(shares, 2 * slots, 25);  // a few vehicles in every slot keep thin data near equal shares
    for_sound_slots(1, [](float& total, float count, float) { total += count; });
    for (auto* period = shares; period < shares + 2 * slots; period += per_period) {
      float const total = std::accumulate(period, period + per_period, 0.0F);
      for (std::size_t i = 0; i < per_period; ++i) period[i] /= total;
    }
    running_mean size;
    for_sound_slots(7, [&](float share, float count, float root) {
      size.add(std::abs(std::sqrt(count) - std::sqrt(share) * root));
    });
    learnt.noise[sensor] = static_cast<float>(or_else(std::pow(1.25 * size.value(), 2), 0.25));
  });
  return learnt;
}

}  // namespace tripcast::counts
