#include "metro/flows.h"

#include <algorithm>
#include <format>
#include <numeric>
#include <utility>

#include "core/error.h"
#include "core/parallel.h"
#include "core/partitions.h"

namespace tripcast::metro {

std::int64_t service_clock::slot_from(epoch_seconds time) const {
  int const within = (second_of_day(time - first_second) + slot_seconds - 1) / slot_seconds;
  return first_slot_of(day_of(time - first_second)) + std::min(within, slots_per_day);
}

void flow_table::tidy(id_pool all, input_log& log, run_context const& context) {
  auto const moved = stations.positions_in(all);
  std::vector<std::vector<cell>*> lists;
  lists.reserve(slots.size());
  for (auto& [time, cells] : slots) lists.push_back(&cells);
  std::vector<std::size_t> strangers(lists.size()), repeats(lists.size());
  parallel_for(context, lists.size(), [&](std::size_t i) {
    auto& cells = *lists[i];
    strangers[i] =
        std::erase_if(cells, [&](cell one) { return moved[one.origin] == no_id || moved[one.destination] == no_id; });
    for (auto& one : cells)
      one = {static_cast<std::uint16_t>(moved[one.origin]), static_cast<std::uint16_t>(moved[one.destination]),
             one.trips};
    auto const key = [](cell one) { return std::uint32_t{one.origin} << 11 | one.destination; };
    if (!std::ranges::is_sorted(cells, {}, key)) radix_sort(cells, key);
    std::size_t kept = 0;
    for (auto const one : cells) {
      if (kept > 0 && key(cells[kept - 1]) == key(one)) {
        cells[kept - 1].trips += one.trips;
      } else {
        cells[kept++] = one;
      }
    }
    repeats[i] = cells.size() - kept;
    cells.resize(kept);
    cells.shrink_to_fit();
  });
  auto const stranger = std::ranges::find(moved, no_id);
  if (stranger != moved.end())
    log.drop("station not in the network", std::reduce(strangers.begin(), strangers.end()),
             stations[stranger - moved.begin()]);
  if (auto const count = std::reduce(repeats.begin(), repeats.end()); count > 0)
    log.notes.push_back(std::format("rows added to another of the same slot and pair: {}", count));
  stations = std::move(all);
  for (auto const& [time, cells] : slots) {
    auto& sums = row_sums[time] = std::vector<float>(cells.empty() ? 0 : stations.size());
    for (auto const one : cells) sums[one.origin] += one.trips;
  }
}

std::span<flow_table::cell const> flow_table::at(epoch_seconds time) const {
  auto const found = slots.find(time);
  return found != slots.end() ? found->second : std::span<cell const>();
}

std::vector<float> flow_table::entries_at(epoch_seconds time) const {
  if (auto const found = entries.find(time); found != entries.end()) return found->second;
  auto const found = row_sums.find(time);
  return found != row_sums.end() ? found->second : std::vector<float>();
}

service_clock find_service_clock(flow_table const& flows, std::string const& file, double least_share) {
  constexpr int most_days = 3660;
  auto const first = flows.slots.begin()->first, last = flows.slots.rbegin()->first;
  epoch_seconds step = seconds_per_day;
  for (auto const& [time, cells] : flows.slots) step = std::gcd(step, time - first);
  if (step < 300 || step > 3 * seconds_per_hour) {
    throw input_error(file, "its times are not slots of 5 minutes to 3 hours",
                      "Add single trips up with `tripcast od matrix --slot 15m`, or give more slots.");
  }
  if (first < midnight_of(2) || day_of(last) - day_of(first) > most_days) {
    throw input_error(file,
                      std::format("its dates run from {} to {}", date_text(day_of(first)), date_text(day_of(last))),
                      "Give at most ten years; look for a stray date.");
  }
  int const slot_seconds = static_cast<int>(step), count = seconds_per_day / slot_seconds;
  std::vector<double> totals(count);
  for (auto const& [time, cells] : flows.slots) {
    for (auto const one : cells) totals[second_of_day(time) / slot_seconds] += one.trips;
  }
  double const least = least_share * std::ranges::max(totals);
  int night = 0, opening = static_cast<int>(std::ranges::min_element(totals) - totals.begin());
  for (int slot = 0, run = 0; slot < 2 * count; ++slot) {
    run = totals[slot % count] <= least ? run + 1 : 0;
    if (run > night && run < count) night = run, opening = (slot + 1) % count;
  }
  if (opening * slot_seconds > seconds_per_day / 2 && night == 0) opening = 0;
  return {slot_seconds, opening * slot_seconds + static_cast<int>(first % step), count - night};
}

}  // namespace tripcast::metro
