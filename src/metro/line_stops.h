#pragma once

#include <unordered_map>

#include "metro/taps.h"

namespace tripcast::metro {

// Where the stops are, and where each line picks up, as the taps show it.
class line_stops {
 public:
  struct alighting {
    id_index stop = no_id;
    float metres = 0;
  };

  void add_boardings(id_index line, id_index stop, std::size_t count) {
    boardings_[std::uint64_t{line} << 32 | stop] += count;
  }
  // Call once, after the last boarding. `ranks` gives the stops' canonical order, which settles ties.
  void finish(std::vector<std::optional<geo::point>> places, std::vector<id_index> ranks);

  // The line's stop at which to get off for `target`: the nearest, leaning to busy ones. A target with no position
  // must be on the line.
  alighting nearest(id_index line, id_index target) const;
  // Infinite if either has no position.
  double metres(id_index from, id_index to) const;
  id_index rank(id_index stop) const { return ranks_[stop]; }
  std::size_t size() const { return ranks_.size(); }

 private:
  struct served_stop {
    id_index stop;
    float handicap;  // metres
  };

  std::unordered_map<std::uint64_t, std::size_t> boardings_;
  std::unordered_map<id_index, std::vector<served_stop>> served_;
  std::vector<std::array<float, 2>> positions_;  // metres east and north; NaN if not known
  std::vector<id_index> ranks_;
};

}  // namespace tripcast::metro
