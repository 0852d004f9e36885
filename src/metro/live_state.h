#pragma once

#include <array>

#include "metro/forecaster.h"

namespace tripcast::metro {

// What has been seen of some series (pairs, stations or the network) against what is usual for them.
class tracked_series {
 public:
  enum span { last, before_last, fast, middling, day, span_count };

  tracked_series(std::size_t size, int slots_per_day);

  // `rates` says how far each series' usual values move: all the way for one that is new.
  void observe(std::size_t kind_and_slot, std::span<float const> values, std::span<float const> rates,
               std::span<float const> expected);

  // Means over earlier days, by kind of day and slot: one that follows the last few days, and a long one.
  std::span<float const> recent(std::size_t kind_and_slot) const { return {&recent_[kind_and_slot * size_], size_}; }
  std::span<float const> steady(std::size_t kind_and_slot) const { return {&steady_[kind_and_slot * size_], size_}; }
  // Seen over usual, drawn towards 1 by `prior` trips.
  float ratio(span over, std::size_t i, float prior) const {
    return (seen_[over][i] + prior) / (usual_[over][i] + prior);
  }

 private:
  std::size_t size_;
  std::array<float, span_count> keeps_;
  std::vector<float> recent_, steady_;
  std::array<std::vector<float>, span_count> seen_, usual_;
};

// Everything that the forecasts know at one moment. It only ever moves forward, so it cannot know the future.
class live_state {
 public:
  explicit live_state(observed const& known);
  void advance_to(std::int64_t now);

  // Where the usual values of a slot are: those of the other kind of day, until its own kind has been seen.
  std::size_t kind_and_slot(std::int64_t slot) const;
  bool has_seen_like(std::int64_t slot, int days) const { return days_seen_[own_index(slot)] >= days; }
  bool is_open(std::size_t station) const { return is_open_[station] != 0; }

  tracked_series pairs, entries, exits;  // exits are by the slot of entry; the last of the entries is the network's

 private:
  std::size_t own_index(std::int64_t slot) const;
  void observe_matrix(std::int64_t slot);
  void observe_entries(std::int64_t slot);
  std::vector<float> station_rates(std::vector<std::uint16_t>& days_open, std::size_t index) const;

  observed const& known_;
  std::int64_t now_;
  std::vector<int> days_seen_;  // by kind and slot
  std::vector<std::uint8_t> is_open_;
  std::vector<std::uint16_t> matrix_days_, entry_days_;  // by kind, slot and station: since it opened
};

}  // namespace tripcast::metro
