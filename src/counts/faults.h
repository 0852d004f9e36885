#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "counts/flows.h"

namespace tripcast::counts {

enum class fault_kind : std::uint8_t { negative, dead, stuck, spike, outage, garbled, level_shift };
constexpr std::array<std::string_view, 7> fault_names{"negative", "dead",    "stuck",      "spike",
                                                      "outage",   "garbled", "level shift"};

struct detector_fault {
  id_index sensor;
  fault_kind kind;
  epoch_seconds from, to;  // `to` is the end of the last period
  std::size_t periods;     // that were screened out
  float size;              // the first faulty count, or the factor by which the level moved
};

// What a sensor's days are like. With these fixed, a day is screened by its own counts alone.
struct sensor_habits {
  float usual_peak = no_flow, usual_total = 0;
  std::array<float, most_periods> quiet{}, busy{};  // the 10th and 75th percentiles of each period
  std::uint32_t is_always_stuck = 0;                // so its readings are all there is to forecast
};

std::vector<sensor_habits> learn_habits(flow_grid const& flows, run_context const& context);

// Blanks the faulty periods and takes the square root of the others. Returns the faults by sensor and time.
std::vector<detector_fault> screen_to_roots(flow_grid& flows, std::span<sensor_habits const> habits,
                                            run_context const& context);

}  // namespace tripcast::counts
