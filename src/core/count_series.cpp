#include "core/count_series.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <map>
#include <utility>

#include "core/error.h"
#include "core/parallel.h"
#include "core/text.h"

namespace tripcast {
namespace {

using gap_counts = std::map<int, std::size_t>;

// Gaps are taken to the minute, since some loggers stamp their rows a few seconds early or late.
gap_counts gaps_between(auto const& sorted) {
  gap_counts gaps;
  std::uint32_t last_gap = 0, before = sorted.empty() ? 0 : sorted[0].time;
  std::size_t* tally = nullptr;
  for (auto const& one : sorted) {
    auto const gap = one.time - std::exchange(before, one.time);
    if (gap == 0 || gap > seconds_per_day) continue;
    if (gap != std::exchange(last_gap, gap)) tally = &gaps[static_cast<int>(gap < 50 ? gap : (gap + 30) / 60 * 60)];
    ++*tally;
  }
  return gaps;
}

// The shortest gap that is common and divides a day, or 0 if there are fewer than `least` gaps to go by.
int slot_shown_by(gap_counts const& gaps, std::size_t least) {
  std::size_t total = 0;
  for (auto const& [gap, count] : gaps) total += count;
  for (auto const& [gap, count] : gaps) {
    if (total >= least && 10 * count >= total && seconds_per_day % gap == 0) return gap;
  }
  return 0;
}

struct merge_tally {
  std::size_t repeats = 0, conflicts = 0, moved = 0;
  epoch_seconds first_conflict = 0;
};

merge_tally keep_one_a_slot(auto& readings, std::uint32_t slot) {
  merge_tally tally;
  auto kept = readings.begin();
  for (auto next = readings.begin(); next != readings.end(); ++kept) {
    auto const first = *next;
    auto const start = first.time - first.time % slot;
    double sum = first.count, distinct = 1;
    for (auto last = (next++)->count; next != readings.end() && next->time - start < slot; last = (next++)->count) {
      if (next->count == last) {
        ++tally.repeats;
        continue;
      }
      if (tally.conflicts++ == 0) tally.first_conflict = start;
      sum += next->count, ++distinct;
    }
    tally.moved += start != first.time ? 1 : 0;
    *kept = {start, static_cast<decltype(first.count)>(sum / distinct)};
  }
  readings.erase(kept, readings.end());
  return tally;
}

}  // namespace

template <typename Value>
void count_series<Value>::settle(input_log& log, run_context const& context) {
  readings.resize(sensors.size());
  id_pool used;
  std::vector<std::deque<reading>> in_order;
  for (id_index sensor = 0; sensor < sensors.size(); ++sensor) {
    if (!readings[sensor].empty()) used.add(sensors[sensor]);
  }
  if (used.size() == 0) throw input_error(log.file, "there is no count in it", "Check that this is the right file.");
  used.sort();
  in_order.reserve(used.size());
  for (auto const& name : used.names()) in_order.push_back(std::move(readings[sensors.find(name)]));
  sensors = std::move(used);
  readings = std::move(in_order);

  std::vector<gap_counts> gaps(sensors.size());
  parallel_for(context, sensors.size(), [&](std::size_t sensor) {
    auto const key = [](reading const& one) { return std::pair(one.time, one.count); };
    if (!std::ranges::is_sorted(readings[sensor], {}, key)) std::ranges::sort(readings[sensor], {}, key);
    gaps[sensor] = gaps_between(readings[sensor]);
  });
  gap_counts all_gaps;
  for (auto const& own : gaps) {
    for (auto const& [gap, count] : own) all_gaps[gap] += count;
  }
  int const usual = slot_shown_by(all_gaps, 1);
  if (usual == 0) {
    throw input_error(log.file, "its times show no regular slot that divides a day",
                      "Give at least two successive slots of counts; single vehicles must be added up first.");
  }

  std::vector<merge_tally> tallies(sensors.size());
  slot_seconds.resize(sensors.size());
  parallel_for(context, sensors.size(), [&](std::size_t sensor) {
    int const own = slot_shown_by(gaps[sensor], 20);
    slot_seconds[sensor] = own > 0 ? own : usual;
    tallies[sensor] = keep_one_a_slot(readings[sensor], slot_seconds[sensor]);
  });
  std::size_t moved = 0;
  for (id_index sensor = 0; sensor < sensors.size(); ++sensor) {
    auto const& tally = tallies[sensor];
    auto const example = in_quotes(sensors[sensor]) + " at " + time_text(tally.first_conflict);
    // The hour that comes twice in autumn, and a few corrections, are all that a file may have.
    if (tally.conflicts >
        std::max<std::size_t>(seconds_per_hour / slot_seconds[sensor], readings[sensor].size() / 20)) {
      throw input_error(
          log.file,
          std::format("{} of one sensor have different counts (first: {})", counted(tally.conflicts, "slot"), example),
          "Name every column that tells series apart, such as lane or direction, with --column sensor=HEADER.");
    }
    log.drop("repeated count", tally.repeats);
    log.drop("another count for the same slot, averaged in", tally.conflicts, example);
    moved += tally.moved;
  }
  if (moved > 0) log.notes.push_back(counted(moved, "time") + " moved back to the start of the slot");
}

template <typename Value>
int count_series<Value>::usual_slot_seconds() const {
  gap_counts sensors_with;
  for (int const slot : slot_seconds) ++sensors_with[slot];
  return std::ranges::max_element(sensors_with, {}, &gap_counts::value_type::second)->first;
}

template <typename Value>
std::size_t count_series<Value>::size() const {
  std::size_t total = 0;
  for (auto const& own : readings) total += own.size();
  return total;
}

template struct count_series<float>;
template struct count_series<double>;

std::string slot_name(int seconds) {
  if (seconds == seconds_per_hour) return "hourly";
  return seconds == seconds_per_day ? "daily" : readable(seconds / 60.0) + "-minute";
}

}  // namespace tripcast
