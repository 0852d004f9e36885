#include <algorithm>

#include "metro/forecaster.h"

namespace tripcast::metro {

std::int64_t observed::end_slot() const {
  auto const last = std::max(flows.slots.rbegin()->first, flows.entries.empty() ? 0 : flows.entries.rbegin()->first);
  return settings.clock.slot_from(last + 1);
}

slot_forecasts historical_average(observed const& known) {
  return [known](std::int64_t now, int horizon) {
    trip_square mean(known.stations() * known.stations());
    float days = 0;
    for (bool const needs_same_kind : {true, false}) {
      for (auto slot = now + horizon; slot >= known.first_slot(); slot -= known.settings.clock.slots_per_day) {
        if (slot > now - known.settings.delay_slots || known.at(slot).empty()) continue;
        if (needs_same_kind && known.is_day_off(slot) != known.is_day_off(now + horizon)) continue;
        ++days;
        for (auto const one : known.at(slot)) mean[one.origin * known.stations() + one.destination] += one.trips;
      }
      if (days > 0) break;
    }
    for (auto& trips : mean) trips /= std::max(days, 1.0F);
    return mean;
  };
}

slot_forecasts last_week(observed const& known) {
  return [known, average = historical_average(known)](std::int64_t now, int horizon) {
    auto const cells = known.at(now + horizon - 7 * known.settings.clock.slots_per_day);
    if (cells.empty()) return average(now, horizon);
    trip_square trips(known.stations() * known.stations());
    for (auto const one : cells) trips[one.origin * known.stations() + one.destination] = one.trips;
    return trips;
  };
}

}  // namespace tripcast::metro
