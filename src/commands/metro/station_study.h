#pragma once

#include "commands/metro/inputs.h"
#include "metro/line_statistics.h"
#include "metro/station_shapes.h"

namespace tripcast::commands {

// Everything that `metro stations` finds.
struct station_study {
  metro::network network;
  metro::routing routed;
  metro::station_usage usage;
  json stations, lines, unusual_days, class_changes, termini;  // rows
  std::vector<double> neighbour_correlations;
};

void draw_station_study(station_study const& study, report::page& page);

}  // namespace tripcast::commands
