#pragma once

#include <memory>

#include "core/json.h"
#include "eta/live/outlook.h"

namespace tripcast::commands::serve {

using shared_text = std::shared_ptr<std::string const>;
inline shared_text share(std::string text) { return std::make_shared<std::string const>(std::move(text)); }

// A GTFS feed, made ready to serve.
struct network {
  network(geo::timetable timetable, double radius, run_context const& context);

  geo::timetable feed;
  eta::route_lines lines;
  shared_text description;  // its stops and lines, as JSON

  // A route's name, and where the trip ends.
  json describe(eta::outlook const& run) const;
};

// Everything that riders are told at one moment. It never changes, so requests read it while the next one is made.
struct snapshot {
  snapshot(std::shared_ptr<network const> its_network, std::vector<eta::outlook> outlooks, std::uint32_t time,
           run_context const& context);

  struct visit {
    std::uint32_t run, call;
  };

  std::shared_ptr<network const> city;
  std::uint32_t now;
  std::vector<eta::outlook> runs;
  std::vector<std::vector<visit>> visits;  // to come, by stop; a station has those of its platforms
  std::size_t vehicle_count = 0, forecast_count = 0;
  shared_text trip_updates, vehicle_positions, vehicles;
};

}  // namespace tripcast::commands::serve
