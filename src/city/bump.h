#pragma once

#include <cmath>

namespace tripcast::city {

// A peak of height 1 in the day.
inline double bump(double hour, double centre, double width) {
  return std::exp(-std::pow((hour - centre) / width, 2) / 2);
}

}  // namespace tripcast::city
