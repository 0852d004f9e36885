#pragma once

#include <span>
#include <vector>

#include "core/run_context.h"
#include "geo/timetable.h"

namespace tripcast::eta {

// The line that a list of stops is driven along, in metres.
class route_line {
 public:
  struct spot {
    float along, miss;  // `miss` is the distance from the line as a share of what is allowed
  };

  // Without a shape the stops are joined straight, and vehicles may be further off.
  route_line(std::span<geo::point const> shape, std::span<geo::point const> stop_places, double radius);

  // The places between `from` and `to` where the line passes nearest, one for each pass.
  void find(geo::point place, float from, float to, std::vector<spot>& spots) const;

  // By stop, never falling: where it is, and where a vehicle arrives at it and leaves it.
  std::vector<float> stops, arrivals, departures;

 private:
  struct segment {
    float x, y, dx, dy, along, length, tolerance;

    // The distance from the segment, and how far along the line its nearest point is.
    std::pair<float, float> project(float east, float north) const;
  };
  void place_stops(std::span<geo::point const> places);

  geo::local_plane plane_;
  std::vector<segment> segments_;
};

// A feed's trips, grouped by the line that they share.
struct route_lines {
  route_lines(geo::timetable const& feed, double radius, run_context const& context);

  std::vector<route_line> lines;
  std::vector<std::vector<id_index>> trips;  // by line
  std::vector<id_index> of_trip;             // no_id for a trip with no stops
};

}  // namespace tripcast::eta
