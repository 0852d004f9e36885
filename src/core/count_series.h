#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "core/clock.h"
#include "core/ids.h"
#include "core/input_log.h"
#include "core/run_context.h"

namespace tripcast {

// Detectors' counts as they were published. Modelling keeps them as float, which halves the memory.
template <typename Value>
struct count_series {
  struct reading {
    std::uint32_t time;  // epoch_seconds
    Value count;
  };

  id_pool sensors;
  std::vector<std::deque<reading>> readings;  // by sensor; a deque grows without copying
  std::vector<int> slot_seconds;              // by sensor, once settled

  // Sorts the sensors and their readings, finds each sensor's slot length, moves every time to the start of its slot
  // and keeps one reading a slot. What it did goes in the log.
  void settle(input_log& log, run_context const& context);

  // The slot length of most sensors.
  int usual_slot_seconds() const;
  std::size_t size() const;
};

// "15-minute", "hourly"
std::string slot_name(int seconds);

}  // namespace tripcast
