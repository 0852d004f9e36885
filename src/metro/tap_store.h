#pragma once

#include "core/calendar.h"
#include "core/partitions.h"
#include "metro/card_chain.h"

namespace tripcast::metro {

struct chained_part {
  std::vector<tap> taps;  // by card and time
  std::vector<chained_trip> trips;
  std::vector<std::array<id_index, 2>> homes_and_work;  // of each card that shows either
};

// All the taps, grouped by card in parts that can spill to disk.
class tap_store {
 public:
  tap_store(chain_settings settings, calendar days, run_context& context)
      : settings_(settings), days_(std::move(days)), context_(context), parts_(context) {}

  id_pool tap_names, card_names, stops, lines;
  std::uint32_t first_time = -1, last_time = 0;

  void add(tap const& one);
  // For a table whose tap ids are partly numbers and partly text: makes them all text.
  void spell_tap_numbers();
  // Call once, after the last tap. Learns the lines, and the stops' habits from the first few million taps.
  void finish(std::vector<std::optional<geo::point>> places);
  // Each of the `partition_count` parts can be taken once. Threads may take different ones.
  chained_part take(std::size_t part);

 private:
  // What taps of one line and stop show: how many there were or, for one tap, when it was and where it led.
  struct finding {
    id_index line, stop, destination;
    std::uint32_t time;
    std::size_t count;
  };
  // In a job of parts, every part's findings; this then knows their stops, lines, size and times too.
  std::vector<finding> shared(std::vector<finding> own);
  std::vector<tap> sorted(std::vector<tap> taps) const;
  chained_part chain(std::vector<tap> taps, stop_habits const* habits) const;
  std::array<id_index, 2> home_and_work(std::span<tap const> card) const;

  chain_settings settings_;
  calendar days_;
  run_context& context_;
  partitions<tap> parts_;
  id_partitioner partition_of_{card_names};
  std::size_t size_ = 0;
  boost::unordered_flat_map<std::uint64_t, std::size_t> boardings_;
  line_stops line_stops_;
  stop_habits habits_;
  std::vector<std::vector<tap>> learnt_from_;  // the first parts, sorted
};

}  // namespace tripcast::metro
