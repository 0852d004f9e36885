#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <span>

#include "metro/line_stops.h"

namespace tripcast::metro {

// Where boarders of each line and stop go, by the part of the day.
class stop_habits {
 public:
  struct habit {
    id_index destination = no_id;
    float share = 0;
  };

  void add(tap const& boarding, id_index destination);
  void finish(line_stops const& stops);
  habit commonest(tap const& boarding) const;

 private:
  boost::unordered_flat_map<std::pair<std::uint64_t, id_index>, float> counts_;  // by key and destination
  boost::unordered_flat_map<std::uint64_t, habit> commonest_;
};

// Infers the destinations of one card at a time. Each thread needs its own.
class card_chainer {
 public:
  // Without `habits`, it goes by the neighbouring taps alone.
  card_chainer(line_stops const& stops, stop_habits const* habits, chain_settings const& settings)
      : stops_(stops), habits_(habits), settings_(settings), habit_weights_(stops.size() + 1) {}

  // `taps` are one card's, in order. Exit taps get no trip of their own.
  void chain(std::span<tap const> taps, std::span<chained_trip> trips);

 private:
  struct vote {
    id_index stop;
    float weight;
    chain_rule rule;
  };
  struct boarding {
    tap const* own;
    chained_trip* trip;
    epoch_day day;
    id_index stop, line;
    float hour;
    std::array<vote, 3> anchors;  // from the taps around it; stop is no_id where there is none
  };

  void list_boardings(std::span<tap const> taps, std::span<chained_trip> trips);
  vote toward(boarding const& from, id_index target, float weight, chain_rule rule);
  void find_anchors(std::size_t index, std::size_t first_of_day);
  void add_vote(vote one);
  // Returns the weight of those for stops that cannot win.
  float add_habit_votes(std::size_t index);
  void decide(std::size_t index);
  void number_legs();

  line_stops const& stops_;
  stop_habits const* habits_;
  chain_settings const& settings_;
  boost::unordered_flat_map<std::uint64_t, line_stops::alighting> nearest_;
  std::vector<boarding> boardings_;
  std::vector<vote> votes_;
  // By one more than the stop, so that no_id has a place. All are zero between boardings.
  std::vector<float> habit_weights_;
};

}  // namespace tripcast::metro
