#include "geo/zone_locator.h"

#include <algorithm>
#include <limits>

namespace tripcast::geo {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

// By the even-odd rule, with the boundary inside.
bool covers(polygon const& rings, point p) {
  bool is_inside = false;
  for (auto const& line : rings) {
    for (std::size_t i = 1; i < line.size(); ++i) {
      point const a = line[i - 1], b = line[i];
      if ((p.lat < a.lat && p.lat < b.lat) || (p.lat > a.lat && p.lat > b.lat)) continue;
      double const side = (b.lon - a.lon) * (p.lat - a.lat) - (p.lon - a.lon) * (b.lat - a.lat);
      if (side == 0 && p.lon >= std::min(a.lon, b.lon) && p.lon <= std::max(a.lon, b.lon)) return true;
      if ((a.lat > p.lat) != (b.lat > p.lat) && (side > 0) == (b.lat > a.lat)) is_inside = !is_inside;
    }
  }
  return is_inside;
}

double metres_to_boundary(shape const& area, point p) {
  local_plane const plane(p);
  double least = infinity;
  for (auto const& rings : area) {
    for (auto const& line : rings) {
      for (std::size_t i = 1; i < line.size(); ++i) {
        double const x = plane.east(line[i - 1]), y = plane.north(line[i - 1]);
        double const dx = plane.east(line[i]) - x, dy = plane.north(line[i]) - y;
        double const along = std::clamp(-(x * dx + y * dy) / std::max(dx * dx + dy * dy, 1e-12), 0.0, 1.0);
        least = std::min(least, std::hypot(x + along * dx, y + along * dy));
      }
    }
  }
  return least;
}

double metres_to_nearest_other(std::vector<point> const& centres, std::size_t zone) {
  local_plane const plane(centres[zone]);
  double least = infinity;
  for (auto const other : centres) {
    double const squared = plane.east(other) * plane.east(other) + plane.north(other) * plane.north(other);
    if (squared > 0) least = std::min(least, squared);
  }
  return least < infinity ? std::sqrt(least) : 0;
}

}  // namespace

void zone_locator::box::add(point p) {
  low = {std::min(low.lat, p.lat), std::min(low.lon, p.lon)};
  high = {std::max(high.lat, p.lat), std::max(high.lon, p.lon)};
}

void zone_locator::for_each_cell(box const& area, auto const& visit) const {
  auto const step = [&](double value, double low, double high) {
    return static_cast<int>(std::clamp((value - low) / (high - low + 1e-12) * side_, 0.0, side_ - 1.0));
  };
  auto const row = [&](point p) { return step(p.lat, bounds_.low.lat, bounds_.high.lat); };
  auto const column = [&](point p) { return step(p.lon, bounds_.low.lon, bounds_.high.lon); };
  for (int y = row(area.low), last_y = row(area.high); y <= last_y; ++y) {
    for (int x = column(area.low), last_x = column(area.high); x <= last_x; ++x) visit(y * side_ + x);
  }
}

zone_locator::zone_locator(zones const& city)
    : zones_(city),
      boxes_(city.size()),
      reach_metres_(city.size()),
      side_(static_cast<int>(std::min(512.0, 8 * std::sqrt(city.size()) + 1))),
      grid_(side_ * side_) {
  for (std::size_t zone = 0; zone < city.size(); ++zone) {
    for (auto const& rings : city.shapes[zone]) {
      for (auto const corner : rings[0]) boxes_[zone].add(corner);
    }
    if (city.shapes[zone].empty()) {
      double const reach = reach_metres_[zone] = std::max(500.0, 2 * metres_to_nearest_other(city.centres, zone));
      for (double const offset : {-reach, reach}) boxes_[zone].add(local_plane(city.centres[zone]).at(offset, offset));
    }
    bounds_.add(boxes_[zone].low);
    bounds_.add(boxes_[zone].high);
  }
  for (id_index zone = 0; zone < city.size(); ++zone) {
    for_each_cell(boxes_[zone], [&](int cell) { grid_[cell].push_back(zone); });
  }
}

id_index zone_locator::locate(point place) const {
  id_index found = no_id;
  double least = infinity;
  for_each_cell({place, place}, [&](int cell) {
    for (auto const zone : grid_[cell]) {
      if (!boxes_[zone].covers(place)) continue;
      if (std::ranges::any_of(zones_.shapes[zone], [&](polygon const& rings) { return covers(rings, place); })) {
        found = zone;
        return;
      }
      double const metres = zones_.shapes[zone].empty() ? metres_between(place, zones_.centres[zone]) : infinity;
      if (metres <= reach_metres_[zone] && metres < least) std::tie(found, least) = std::pair(zone, metres);
    }
  });
  return found;
}

std::vector<id_index> zone_locator::near(point place, double metres) const {
  local_plane const plane(place);
  std::vector<id_index> found;
  for_each_cell({plane.at(-metres, -metres), plane.at(metres, metres)},
                [&](int cell) { found.insert(found.end(), grid_[cell].begin(), grid_[cell].end()); });
  std::ranges::sort(found);
  found.erase(std::ranges::unique(found).begin(), found.end());
  auto const home = locate(place);
  std::erase_if(found,
                [&](id_index zone) { return zone != home && metres_to_boundary(zones_.shapes[zone], place) > metres; });
  return found;
}

}  // namespace tripcast::geo
