#pragma once

#include <span>

#include "core/trip_matrix.h"
#include "geo/zones.h"
#include "report/charts.h"

namespace tripcast::report {

// Zones coloured by a choice of layers. A layer has a value by zone, or by zone and hour, which adds a slider.
// `outlined` zones get a heavy border.
json zone_map(geo::zones const& city, std::string const& unit, std::vector<series> const& layers,
              std::vector<bool> const& outlined);

// Lines between zones, as wide as their trips.
json flow_map(geo::zones const& city, std::string const& unit, std::span<trip_matrix::cell const> flows);

}  // namespace tripcast::report
