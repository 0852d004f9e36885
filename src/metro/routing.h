#pragma once

#include "core/run_context.h"
#include "metro/network.h"

namespace tripcast::metro {

// What follows when everyone takes a quickest path, and equally quick paths share the trips.
struct routing {
  std::vector<double> minutes;      // [origin][destination]; NaN where there is no path
  std::vector<double> betweenness;  // by station, over unordered pairs of other stations
  std::vector<double> through;      // by station: trips that pass it
  std::vector<double> link_trips;   // by link, both ways
  std::vector<double> link_loads;   // [link][is from `to`][slot], by when trips start along the link
  double stranded = 0;              // trips with no path
  double passenger_minutes = 0;
};

struct demand {
  std::vector<double> daily;    // [origin][destination]
  std::vector<double> by_slot;  // [origin][destination][slot], by entry; may be empty
  double slot_minutes = 60;
};

routing route(network const& metro, double transfer_minutes, demand const& trips, run_context const& context);

// Adds `amount`, which comes evenly over slot `slot`, to the slots in which it falls `delay` slots later.
void add_delayed(std::span<double> slots, std::size_t slot, double delay, double amount);

// Places for a map, east and north in kilometres; from the travel times if any station has no position.
std::vector<std::array<double, 2>> map_places(network const& metro, routing const& routed);

}  // namespace tripcast::metro
