#pragma once

#include <span>
#include <vector>

#include "geo/zones.h"

namespace tripcast::geo {

// Finds the zone of a point. Threads may share one.
class zone_locator {
 public:
  explicit zone_locator(zones const& city);

  // The zone that covers the point, or no_id; on a shared boundary, the first. A zone that is a point takes what is
  // nearest to it, up to twice the distance to its own nearest neighbour (and at least 500 m).
  id_index locate(point place) const;

  // That zone, and those whose boundary passes within `metres`, in order.
  std::vector<id_index> near(point place, double metres) const;

 private:
  struct box {
    point low{90, 180}, high{-90, -180};
    void add(point p);
    bool covers(point p) const {
      return p.lat >= low.lat && p.lat <= high.lat && p.lon >= low.lon && p.lon <= high.lon;
    }
  };
  void for_each_cell(box const& area, auto const& visit) const;

  zones const& zones_;
  std::vector<box> boxes_;
  std::vector<double> reach_metres_;  // of zones that are points
  box bounds_;
  int side_;
  std::vector<std::vector<id_index>> grid_;  // the zones whose box meets each cell
};

}  // namespace tripcast::geo
