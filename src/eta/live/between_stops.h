#pragma once

#include <span>

#include "eta/live/outlook.h"

namespace tripcast::eta {

// Forecasts the calls from `view.next` on: that one at `first`, and the others as far apart as in `elapsed`.
void forecast_from(outlook& view, double first, std::span<float const> elapsed, error_quantiles const& errors);

// When a vehicle that is `along` its line at `view.updated` will pass `view.next`. `forecast` is the model's from the
// last passage, or 0, and `link_seconds` is the likely time of the whole link.
double next_passage(outlook const& view, route_line const& line, float along, std::uint32_t forecast,
                    float link_seconds);

}  // namespace tripcast::eta
