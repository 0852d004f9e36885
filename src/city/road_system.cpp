#include "city/road_system.h"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "core/random.h"

namespace tripcast::city {
namespace {

double kilometres_between(geo::road_network const& network, id_index from, id_index to) {
  return geo::metres_between({network.nodes[from].y, network.nodes[from].x},
                             {network.nodes[to].y, network.nodes[to].x}) /
         1000;
}

void add_street(geo::road_network& network, std::size_t one_end, std::size_t other_end, double speed, double capacity) {
  auto const from = static_cast<id_index>(one_end), to = static_cast<id_index>(other_end);
  double const length = std::round(1000 * kilometres_between(network, from, to)) / 1000;
  for (auto const& [tail, head] : {std::pair(from, to), std::pair(to, from)})
    network.links.push_back(
        {.from = tail, .to = head, .free_time = 60 * length / speed, .capacity = capacity, .length = length});
}

}  // namespace

geo::road_network road_grid(std::size_t side, double spacing_metres, geo::point centre, std::uint64_t seed) {
  geo::road_network network{.has_degrees = true};
  random_stream random(seed);
  for (std::size_t node = 0; node < side * side; ++node) {
    auto const offset = [&](std::size_t at) {
      return (static_cast<double>(at) - static_cast<double>(side - 1) / 2 + random.uniform(-0.25, 0.25)) *
             spacing_metres;
    };
    double const east = offset(node % side), north = offset(node / side);
    auto const place = geo::local_plane(centre).at(east, north);
    network.node_ids.add(std::to_string(node + 1));
    network.nodes.push_back({place.lon, place.lat});
  }
  for (std::size_t node = 0; node < side * side; ++node) {
    auto const add = [&](std::size_t other, bool is_arterial) {
      add_street(network, node, other, (is_arterial ? 55 : 30) * random.uniform(0.85, 1.15), is_arterial ? 2400 : 700);
    };
    if (node % side + 1 < side) add(node + 1, node / side % 4 == 2);
    if (node / side + 1 < side) add(node + side, node % side % 4 == 2);
  }
  return network;
}

void add_flyover(geo::road_network& grid) {
  auto const side = static_cast<std::size_t>(std::lround(std::sqrt(grid.nodes.size())));
  add_street(grid, side / 4 * (side + 1), side * 3 / 4 * (side + 1), 80, 4000);
}

trip_matrix grid_demand(geo::road_network const& grid, std::size_t zones, double trips, std::uint64_t seed) {
  trip_matrix matrix;
  random_stream random(seed);
  std::vector<double> sizes;
  for (id_index zone = 0; zone < zones; ++zone)
    matrix.zones.add(grid.node_ids[zone]), sizes.push_back(std::exp(0.6 * random.normal()));
  for (id_index from = 0; from < zones; ++from) {
    for (id_index to = 0; to < zones; ++to) {
      if (to != from)
        matrix.cells.push_back(
            {from, to, 0, sizes[from] * sizes[to] * std::exp(-kilometres_between(grid, from, to) / 6)});
    }
  }
  double const scale = trips / matrix.total();
  for (auto& cell : matrix.cells) cell.trips = std::round(100 * scale * cell.trips) / 100;
  matrix.tidy();
  return matrix;
}

table_stream node_table(geo::road_network const& network) {
  table columns{text_column("node_id", network.node_ids.names()), {"x_coord"}, {"y_coord"}};
  for (auto const& [i, node] : network.nodes | std::views::enumerate)
    columns[0].integers.push_back(i), columns[1].numbers.push_back(std::round(node.x * 1e6) / 1e6),
        columns[2].numbers.push_back(std::round(node.y * 1e6) / 1e6);
  return table_stream(columns);
}

table_stream link_table(geo::road_network const& network) {
  table columns{text_column("from_node_id", network.node_ids.names()),
                text_column("to_node_id", network.node_ids.names()),
                {"length"},
                {"free_speed"},
                {"capacity"}};
  for (auto const& link : network.links) {
    columns[0].add_id(link.from), columns[1].add_id(link.to);
    columns[2].numbers.push_back(link.length),
        columns[3].numbers.push_back(std::round(60 * link.length / link.free_time)),
        columns[4].numbers.push_back(link.capacity);
  }
  return table_stream(columns);
}

table_stream route_survey(std::size_t people, std::size_t cases_each, std::uint64_t seed) {
  auto const add_person = [=](table& batch, std::size_t person) {
    auto random = random_stream(seed).branch(person);
    std::int64_t const mode = random.uniform() < 0.45 ? 0 : 1;
    for (auto one = person * cases_each; one < (person + 1) * cases_each; ++one) {
      double const usual = random.uniform(8, 35);
      std::array<std::array<double, 3>, 3> routes{};
      std::array<double, 3> utilities{};
      for (auto& route : routes)
        route = {std::round(usual * random.uniform(0.75, 1.35)), std::floor(random.uniform(1, 6)),
                 std::floor(random.uniform(1, 6))};
      double const quickest = std::ranges::min(routes)[0];
      for (auto&& [route, utility] : std::views::zip(routes, utilities)) {
        utility = -(mode == 0 ? 14 : 9) * std::log(std::max(route[0] - 1.5, quickest)) -
                  (mode == 0 ? 0.08 : 0.17) * route[1] * route[1] + 0.3 * route[2] -
                  std::log(-std::log(random.uniform() + 1e-300));
      }
      for (std::int64_t k = 0; k < 3; ++k) {
        std::array<std::int64_t, 8> const cells{static_cast<std::int64_t>(one + 1),
                                                static_cast<std::int64_t>(person + 1),
                                                k,
                                                std::ranges::max_element(utilities) - utilities.begin() == k ? 1 : 0,
                                                std::llround(routes.at(k)[0]),
                                                std::llround(routes.at(k)[1]),
                                                std::llround(routes.at(k)[2]),
                                                mode};
        for (auto&& [column, cell] : std::views::zip(batch, cells)) column.integers.push_back(cell);
      }
    }
  };
  return {{{"case", column_type::integer},
           {"person", column_type::integer},
           text_column("alternative", {"A", "B", "C"}),
           {"chosen", column_type::integer},
           {"time", column_type::integer},
           {"congestion", column_type::integer},
           {"environment", column_type::integer},
           text_column("mode", {"car", "motorcycle"})},
          people,
          add_person};
}

}  // namespace tripcast::city
