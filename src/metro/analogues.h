#pragma once

// What both forms of the Moscow study's method share.

#include <algorithm>

#include "metro/forecaster.h"

namespace tripcast::metro {

// The slots of the known days that are of one kind with `slot`, end to end, from `first` up to the end of its own day.
inline std::vector<std::int64_t> slots_of_kind(observed const& known, std::int64_t first, std::int64_t slot) {
  auto const& clock = known.settings.clock;
  std::vector<std::int64_t> slots;
  for (auto day = clock.day_of_slot(std::max(first, known.first_slot())); day <= clock.day_of_slot(slot); ++day) {
    auto const opening = clock.first_slot_of(day);
    auto const next = known.flows.slots.lower_bound(clock.time_of(opening));
    bool const is_known = next != known.flows.slots.end() && next->first < clock.time_of(opening + clock.slots_per_day);
    if (known.is_day_off(opening) != known.is_day_off(slot) || (!is_known && day < clock.day_of_slot(slot))) continue;
    for (int i = 0; i < clock.slots_per_day; ++i) slots.push_back(opening + i);
  }
  return slots;
}

// Of the positions from `first` to before `end`, the `count` at the least distance.
std::vector<std::size_t> nearest_positions(std::size_t first, std::size_t end, std::size_t count,
                                           auto const& distance_of) {
  std::vector<std::pair<float, std::size_t>> best;
  for (auto position = first; position < end; ++position) {
    std::pair const found{distance_of(position), position};
    if (best.size() == count && found >= best.back()) continue;
    if (best.size() == count) best.pop_back();
    best.insert(std::ranges::upper_bound(best, found), found);
  }
  auto const positions = best | std::views::values;
  return {positions.begin(), positions.end()};
}

}  // namespace tripcast::metro
