#pragma once

#include "core/model_file.h"
#include "counts/history.h"

namespace tripcast::counts {

// How each sensor's periods divide into slots, on working days and on others.
struct slot_shares {
  int slot_seconds = 0;
  std::vector<float> shares;  // [sensor][is a day off][slot of the day]
  std::vector<float> noise;   // by sensor: the variance of a slot's root around its share of the period

  std::size_t slots() const { return seconds_per_day / slot_seconds; }
  float share(std::size_t sensor, bool is_day_off, std::size_t slot) const {
    return shares[(2 * sensor + (is_day_off ? 1 : 0)) * slots() + slot];
  }
};

slot_shares learn_slot_shares(count_series<float> const& series, flow_grid const& roots, calendar const& days,
                              run_context const& context);

}  // namespace tripcast::counts
