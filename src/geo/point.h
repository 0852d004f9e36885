#pragma once

#include <cmath>
#include <numbers>

namespace tripcast::geo {

// Degrees, WGS 84.
struct point {
  double lat, lon;

  bool operator==(point const&) const = default;
};

constexpr double earth_radius_metres = 6'371'000;
constexpr double radians_per_degree = std::numbers::pi / 180;
constexpr double metres_per_degree = earth_radius_metres * radians_per_degree;

constexpr bool is_on_earth(point p) { return p.lat >= -90 && p.lat <= 90 && p.lon >= -180 && p.lon <= 180; }

// Along the great circle.
inline double metres_between(point a, point b) {
  double const north = std::sin((b.lat - a.lat) * radians_per_degree / 2);
  double const east = std::sin((b.lon - a.lon) * radians_per_degree / 2);
  double const chord =
      north * north + std::cos(a.lat * radians_per_degree) * std::cos(b.lat * radians_per_degree) * east * east;
  return 2 * earth_radius_metres * std::asin(std::sqrt(std::fmin(chord, 1)));
}

// A flat map around one point: exact enough over a few kilometres, and free of trigonometry.
class local_plane {
 public:
  explicit local_plane(point centre)
      : centre_(centre), metres_per_lon_(metres_per_degree * std::cos(centre.lat * radians_per_degree)) {}

  double east(point p) const { return (p.lon - centre_.lon) * metres_per_lon_; }
  double north(point p) const { return (p.lat - centre_.lat) * metres_per_degree; }
  point at(double east_metres, double north_metres) const {
    return {centre_.lat + north_metres / metres_per_degree, centre_.lon + east_metres / metres_per_lon_};
  }

 private:
  point centre_;
  double metres_per_lon_;
};

}  // namespace tripcast::geo
