#pragma once

#include <optional>
#include <vector>

#include "core/table.h"
#include "geo/timetable.h"

namespace tripcast::metro {

// Stations and the links between them, which run both ways.
struct network {
  struct link {
    id_index from, to, line;
    double minutes;
    double capacity = no_number;  // passengers an hour, each way
  };

  id_pool stations, lines;
  std::vector<link> links;
  std::vector<std::string> names;                 // by station; its id if it has no other
  std::vector<std::optional<geo::point>> places;  // by station

  // Puts the stations in canonical order and keeps each link of a line once, at its quickest.
  void tidy();
  bool is_walk(id_index line) const;
  std::vector<std::vector<id_index>> neighbours() const;
};

// Platforms of one parent station are one station, and so are stops of one name within 300 m. A link takes the median
// of its trips' times from arrival to arrival.
network network_of(geo::timetable const& feed);

}  // namespace tripcast::metro
