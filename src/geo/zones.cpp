#include "geo/zones.h"

#include <algorithm>

#include "core/error.h"
#include "core/text.h"

namespace tripcast::geo {

bool zones::has_shapes() const { return !std::ranges::all_of(shapes, &shape::empty); }

std::vector<std::string> const& property(zones const& city, std::string_view name) {
  std::vector<std::string> known;
  for (auto const& [candidate, values] : city.properties) {
    if (header_key(candidate) == header_key(name)) return values;
    known.push_back(candidate);
  }
  throw input_error("zones", "there is no property " + in_quotes(name),
                    "The file has: " + listed(known) + "." + suggestion(name, known));
}

double square_metres(shape const& area) {
  double total = 0;
  for (auto const& rings : area) {
    for (auto const& line : rings) {
      local_plane const plane(line[0]);
      double twice = 0;
      for (std::size_t i = 1; i < line.size(); ++i) {
        twice += plane.east(line[i - 1]) * plane.north(line[i]) - plane.east(line[i]) * plane.north(line[i - 1]);
      }
      total += std::abs(twice) / (&line == rings.data() ? 2 : -2);
    }
  }
  return total;
}

}  // namespace tripcast::geo
