#pragma once

#include "learn/rows.h"
#include "metro/live_state.h"

namespace tripcast::metro {

// What is known about each pair of stations in a coming slot: its usual trips, and the logarithms of ratios that say
// how the slot may differ.
class pair_inputs {
 public:
  // The columns: ratios, the usual trips' logarithm, the slot, the weekday, and two measures of the pair's scatter.
  static constexpr std::size_t ratios = 38, hour_column = ratios + 1, weekday_column = ratios + 2,
                               scatter_column = ratios + 3, count = scatter_column + 2;

  pair_inputs(observed const& known, live_state const& state, std::int64_t now, int horizon);

  // Zero for a pair with a station that has not opened.
  float usual(std::size_t pair) const { return usual_[pair]; }
  learn::input_matrix of(std::span<std::uint32_t const> pairs) const;

 private:
  static constexpr std::size_t pair_ratios = 13, origin_ratios = 12, destination_ratios = 8, network_ratios = 5;
  static_assert(ratios == pair_ratios + origin_ratios + destination_ratios + network_ratios);

  // Another estimate of the slot, with its row and column sums.
  struct square {
    trip_square trips;
    std::vector<float> rows, columns;
    float total = 0;

    void add_up(std::size_t stations);
  };
  void find_usual();
  square earlier_slots(std::vector<std::pair<std::int64_t, float>> const& weights) const;
  std::vector<std::pair<std::int64_t, float>> analogue_weights(std::vector<std::int64_t> const& alike,
                                                               std::int64_t now) const;
  void describe_stations();

  void measure_scatter(std::vector<std::int64_t> const& alike);

  observed const& known_;
  live_state const& state_;
  std::int64_t slot_;
  std::size_t stations_, index_;
  trip_square usual_;
  square base_, pooled_, latest_, weekday_, analogue_;

  trip_square surges_, scatter_;  // over earlier days: trips in rare crowds, and the mean error in roots
  learn::input_matrix by_origin_, by_destination_;  // the first also has the network's ratios
};

}  // namespace tripcast::metro
