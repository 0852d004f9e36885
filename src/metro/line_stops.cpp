#include "metro/line_stops.h"

#include <algorithm>
#include <cmath>

#include "core/statistics.h"

namespace tripcast::metro {

void line_stops::finish(std::vector<std::optional<geo::point>> places, std::vector<id_index> ranks) {
  constexpr float metres_per_e_fold = 120;  // a stop with e times the boardings is worth this much more walking
  ranks_ = std::move(ranks);
  places.resize(ranks_.size());
  std::vector<double> lats, lons;
  for (auto const& place : places) {
    if (place) lats.push_back(place->lat), lons.push_back(place->lon);
  }
  geo::local_plane const plane({median(lats), median(lons)});
  for (auto const& place : places) {
    positions_.push_back({static_cast<float>(place ? plane.east(*place) : std::nan("")),
                          static_cast<float>(place ? plane.north(*place) : 0)});
  }
  for (auto const [key, count] : boardings_) {
    served_[static_cast<id_index>(key >> 32)].push_back(
        {static_cast<id_index>(key), -metres_per_e_fold * std::log(static_cast<float>(count))});
  }
  for (auto& [line, stops] : served_) std::ranges::sort(stops, {}, [&](served_stop one) { return rank(one.stop); });
}

double line_stops::metres(id_index from, id_index to) const {
  float const east = positions_[from][0] - positions_[to][0], north = positions_[from][1] - positions_[to][1];
  return from == to ? 0 : or_else(std::sqrt(east * east + north * north), std::numeric_limits<float>::infinity());
}

line_stops::alighting line_stops::nearest(id_index line, id_index target) const {
  alighting best;
  double least = std::numeric_limits<double>::infinity();
  for (auto const [stop, handicap] : served_.at(line)) {
    double const walk = metres(stop, target);
    if (walk + handicap < least) least = walk + handicap, best = {stop, static_cast<float>(walk)};
  }
  return best;
}

}  // namespace tripcast::metro
