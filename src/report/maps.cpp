#include "report/maps.h"

#include <cmath>

namespace tripcast::report {
namespace {

json position(geo::point place) { return {std::round(place.lon * 1e5) / 1e5, std::round(place.lat * 1e5) / 1e5}; }

// Corners too close together to tell apart on a screen are left out.
json outline(geo::ring const& corners, double least_metres) {
  json kept = json::array({position(corners[0])});
  auto last = corners[0];
  for (auto const corner : corners) {
    if (geo::metres_between(last, corner) >= least_metres) kept.push_back(position(last = corner));
  }
  return kept;
}

json base_map(geo::zones const& city, char const* kind, std::string const& unit) {
  json zones = json::array();
  for (id_index zone = 0; zone < city.size(); ++zone) {
    json polygons = json::array();
    double const least_metres = std::sqrt(geo::square_metres(city.shapes[zone])) / (city.size() > 1000 ? 8 : 40);
    for (auto const& rings : city.shapes[zone]) {
      json polygon = json::array();
      for (auto const& corners : rings) polygon.push_back(outline(corners, least_metres));
      polygons.push_back(std::move(polygon));
    }
    zones.push_back(
        {{"id", city.ids[zone]}, {"centre", position(city.centres[zone])}, {"polygons", std::move(polygons)}});
  }
  return {{"kind", kind}, {"unit", unit}, {"zones", std::move(zones)}};
}

}  // namespace

json zone_map(geo::zones const& city, std::string const& unit, std::vector<series> const& layers,
              std::vector<bool> const& outlined) {
  auto block = base_map(city, "zoneMap", unit);
  block["outlined"] = outlined;
  block["layers"] = named_values(layers);
  return block;
}

json network_map(network_picture const& picture) {
  json block{{"kind", "network"},
             {"categories", picture.categories},
             {"nodeUnit", picture.node_unit},
             {"edgeUnit", picture.edge_unit},
             {"edgeScale", picture.edge_scale},
             {"nodes", json::array()},
             {"edges", json::array()}};
  for (auto const& node : picture.nodes) {
    auto const numbers = rounded(std::array{node.x, node.y, node.value});
    block["nodes"].push_back({{"name", node.name},
                              {"x", numbers[0]},
                              {"y", numbers[1]},
                              {"value", numbers[2]},
                              {"category", node.category}});
  }
  for (auto const& edge : picture.edges)
    block["edges"].push_back({{"from", edge.from},
                              {"to", edge.to},
                              {"value", rounded({&edge.value, 1})[0]},
                              {"isMarked", edge.is_marked},
                              {"isClosed", edge.is_closed}});
  return block;
}

json flow_map(geo::zones const& city, std::string const& unit, std::span<trip_matrix::cell const> flows) {
  auto block = base_map(city, "flowMap", unit);
  block["flows"] = json::array();
  for (auto const& flow : flows)
    block["flows"].push_back({flow.origin, flow.destination, rounded({&flow.trips, 1})[0]});
  return block;
}

}  // namespace tripcast::report
