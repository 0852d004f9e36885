#include "metro/evaluation.h"

#include <algorithm>
#include <numeric>

#include "core/table.h"

namespace tripcast::metro {
namespace {

void add_slot(observed const& known, std::int64_t slot, trip_square const& trips, model const* fitted,
              horizon_score& score) {
  std::size_t const stations = known.stations();
  auto const entries =
      fitted != nullptr ? fitted->entries_of(trips, stations, score.horizon) : std::vector<entries_forecast>();
  if (score.horizon == known.settings.horizons[0]) std::ranges::copy(entries, std::back_inserter(score.shown));
  if (known.at(slot).empty()) return;
  trip_square truth(trips.size());
  for (auto const one : known.at(slot)) truth[one.origin * stations + one.destination] = one.trips;
  auto& hour = score.by_hour[static_cast<int>(known.settings.clock.hour_of_slot(slot))];
  for (std::size_t origin = 0; origin < stations; ++origin) {
    double entered = 0, forecast = 0;
    for (std::size_t pair = origin * stations; pair < (origin + 1) * stations; ++pair) {
      score.pairs.add(truth[pair], trips[pair]);
      hour.add(truth[pair], trips[pair]);
      entered += truth[pair], forecast += trips[pair];
    }
    score.entries.add(entered, forecast);
    if (entries.empty() || entered + forecast == 0) continue;
    ++score.with_interval;
    score.covered += entered >= entries[origin].low && entered <= entries[origin].high ? 1 : 0;
  }
}

}  // namespace

std::vector<horizon_score> score_methods(observed const& known, std::int64_t first,
                                         std::vector<std::string> const& methods) {
  auto const& horizons = known.settings.horizons;
  auto const end = known.settings.clock.slot_from(known.flows.slots.rbegin()->first + 1);
  std::vector<horizon_score> scores;
  auto const replay = [&](std::string const& name, slot_forecasts const& forecast_of, model const* fitted) {
    for (int const horizon : horizons) scores.push_back({name, horizon});
    for (auto now = first - horizons.back(); now < end; ++now) {
      known.context.progress("Replaying " + name, static_cast<double>(now - first) / static_cast<double>(end - first));
      for (auto& score : std::span(scores).last(horizons.size())) {
        auto const slot = now + score.horizon;
        if (slot >= first && slot < end) add_slot(known, slot, forecast_of(now, score.horizon), fitted, score);
      }
    }
  };
  auto names = methods;
  std::erase(names, "average");
  names.emplace_back("average");
  for (auto const& name : names) {
    auto const fitted = model::fit(name, known, first);
    replay(name, fitted.start(known), &fitted);
  }
  replay("last week", last_week(known), nullptr);
  return scores;
}

}  // namespace tripcast::metro
