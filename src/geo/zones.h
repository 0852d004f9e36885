#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/ids.h"
#include "geo/point.h"

namespace tripcast::geo {

constexpr std::size_t most_zones = 100'000;

using ring = std::vector<point>;     // closed: the last point is the first
using polygon = std::vector<ring>;   // the outline, then the holes
using shape = std::vector<polygon>;  // empty for a zone that is a point

// A city's zones, in the canonical order of their ids.
struct zones {
  id_pool ids;
  std::vector<id_index> file_order;  // the zones as the file lists them
  std::vector<point> centres;
  std::vector<shape> shapes;
  std::map<std::string, std::vector<double>> attributes;       // the numeric properties; NaN where missing
  std::map<std::string, std::vector<std::string>> properties;  // all of them, as text

  std::size_t size() const { return ids.size(); }
  bool has_shapes() const;
};

// The zones' values of a property, whatever its letter case. Throws if there is no such property.
std::vector<std::string> const& property(zones const& city, std::string_view name);

double square_metres(shape const& area);

}  // namespace tripcast::geo
