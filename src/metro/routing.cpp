#include "metro/routing.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/parallel.h"
#include "core/statistics.h"
#include "graph/quickest_paths.h"
#include "learn/components.h"

namespace tripcast::metro {
namespace {

// A tick is so short that stepping on and off a line, which costs one, cannot outweigh a second.
constexpr double ticks_per_minute = 60e3;

// Each station has a node to enter at, one to leave by, and one for each of its lines. If changing is free, lines are
// not told apart, so that a path is a list of stations.
struct line_graph {
  std::vector<id_index> station_of;  // by node
  std::vector<graph::arc> arcs;

  std::vector<std::vector<std::size_t>>
      ways_alongside;  // by arc: each link that it rides, doubled, plus one if backwards

  line_graph(network const& metro, double transfer_minutes) {
    auto const count = static_cast<id_index>(metro.stations.size());
    for (id_index i = 0; i < 2 * count; ++i) station_of.push_back(i % count);
    std::vector<std::map<id_index, std::uint32_t>> platforms(count);
    auto const platform = [&](id_index station, id_index line) {
      auto const [entry, is_new] = platforms[station].emplace(transfer_minutes > 0 ? line : 0, station_of.size());
      if (is_new) station_of.push_back(station);
      return entry->second;
    };
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::size_t> rides;
    for (std::size_t way = 0; way < 2 * metro.links.size(); ++way) {
      auto const& link = metro.links[way / 2];
      std::pair ends{platform(link.from, link.line), platform(link.to, link.line)};
      if (way % 2 == 1) std::swap(ends.first, ends.second);
      std::int64_t const cost = 1000 * std::max(1LL, std::llround(60 * link.minutes));
      auto const [entry, is_new] = rides.emplace(ends, arcs.size());
      if (is_new) arcs.push_back({ends.first, ends.second, cost}), ways_alongside.emplace_back();
      auto& ride = arcs[entry->second];
      if (cost < ride.cost) ride.cost = cost, ways_alongside[entry->second].clear();
      if (cost == ride.cost) ways_alongside[entry->second].push_back(way);
    }
    for (id_index station = 0; station < count; ++station) {
      for (auto const [line, node] : platforms[station]) {
        arcs.insert(arcs.end(), {{station, node, 1}, {node, count + station, 1}});
        for (auto const [other_line, other] : platforms[station]) {
          // A walk between two lines is one change, so each of its ends costs half.
          double const minutes =
              metro.is_walk(line) || metro.is_walk(other_line) ? transfer_minutes / 2 : transfer_minutes;
          if (other != node) arcs.push_back({node, other, 1 + std::llround(ticks_per_minute * minutes)});
        }
      }
    }
    ways_alongside.resize(arcs.size());
  }
};

void route_origin(id_index origin, line_graph const& lines, graph::digraph const& arcs, demand const& trips,
                  routing& sums, std::span<double> minutes) {
  std::size_t const count = minutes.size(), slots = trips.by_slot.size() / (count * count), width = 2 + slots;
  auto const bush = graph::cheapest_paths(arcs, origin);
  std::vector<double> amounts(arcs.nodes() * width);  // a half for each pair, the daily trips, then the slots'
  for (std::size_t to = 0, pair = origin * count; to < count; ++to, ++pair) {
    bool const has_path = to == origin || bush.cost[count + to] != graph::path_bush::unreachable;
    minutes[to] = !has_path      ? no_number
                  : to == origin ? 0
                                 : std::round(static_cast<double>(bush.cost[count + to]) / 1000) / 60;
    if (!has_path) sums.stranded += trips.daily[pair];
    if (!has_path || to == origin) continue;
    sums.passenger_minutes += minutes[to] * trips.daily[pair];
    double* const own = &amounts[(count + to) * width];
    own[0] = 0.5, own[1] = trips.daily[pair];
    std::copy_n(trips.by_slot.data() + pair * slots, slots, own + 2);
  }
  auto const loads = graph::load_bush(arcs, bush, std::move(amounts), width);
  for (std::size_t i = 0; i < bush.arcs.size(); ++i) {
    auto const& ways = lines.ways_alongside[bush.arcs[i]];
    auto const from = arcs.arcs[bush.arcs[i]].from;
    double const* const load = &loads[i * width];
    if (!ways.empty() && lines.station_of[from] != origin)
      sums.betweenness[lines.station_of[from]] += load[0], sums.through[lines.station_of[from]] += load[1];
    double const delay = static_cast<double>(bush.cost[from] - 1) / ticks_per_minute / trips.slot_minutes;
    for (auto const way : ways) {
      auto const sharing = static_cast<double>(ways.size());
      sums.link_trips[way / 2] += load[1] / sharing;
      for (std::size_t slot = 0; slot < slots; ++slot)
        add_delayed({&sums.link_loads[way * slots], slots}, slot, delay, load[2 + slot] / sharing);
    }
  }
}

}  // namespace

void add_delayed(std::span<double> slots, std::size_t slot, double delay, double amount) {
  auto const whole = static_cast<std::size_t>(delay);
  double const late = delay - static_cast<double>(whole);
  slots[(slot + whole) % slots.size()] += (1 - late) * amount;
  slots[(slot + whole + 1) % slots.size()] += late * amount;
}

routing route(network const& metro, double transfer_minutes, demand const& trips, run_context const& context) {
  constexpr std::size_t block = 32;
  std::size_t const count = metro.stations.size(), slots = trips.by_slot.size() / (count * count);
  line_graph const lines(metro, transfer_minutes);
  graph::digraph const arcs(lines.station_of.size(), lines.arcs);
  routing all{{},
              std::vector<double>(count),
              std::vector<double>(count),
              std::vector<double>(metro.links.size()),
              std::vector<double>(2 * metro.links.size() * slots)};
  std::vector parts(block_count(count, block), all);
  all.minutes.resize(count * count);
  parallel_blocks(
      context, count, block,
      [&](std::size_t begin, std::size_t end) {
        for (auto origin = begin; origin < end; ++origin)
          route_origin(static_cast<id_index>(origin), lines, arcs, trips, parts[begin / block],
                       {&all.minutes[origin * count], count});
      },
      "Routing");
  for (auto const& part : parts) {
    for (auto const field : {&routing::betweenness, &routing::through, &routing::link_trips, &routing::link_loads}) {
      std::ranges::transform(all.*field, part.*field, (all.*field).begin(), std::plus{});
    }
    all.stranded += part.stranded;
    all.passenger_minutes += part.passenger_minutes;
  }
  return all;
}

std::vector<std::array<double, 2>> map_places(network const& metro, routing const& routed) {
  std::size_t const count = metro.stations.size();
  std::vector<std::array<double, 2>> places(count);
  if (std::ranges::count(metro.places, std::optional<geo::point>()) == 0) {
    geo::local_plane const plane(*metro.places[0]);
    for (std::size_t i = 0; i < count; ++i)
      places[i] = {plane.east(*metro.places[i]) / 1000, plane.north(*metro.places[i]) / 1000};
    return places;
  }
  // Classical scaling, then stress majorisation to pull the lines apart.
  auto const distance = [&](std::size_t i, std::size_t j) { return or_else(routed.minutes[i * count + j], 60.0) / 2; };
  std::vector<running_mean> squares(count + 1);
  for (std::size_t i = 0; i < count * count; ++i)
    squares[i / count].add(std::pow(distance(i / count, i % count), 2)),
        squares[count].add(std::pow(distance(i / count, i % count), 2));
  learn::gram_matrix gram(count);
  for (std::size_t i = 0; i < count * count; ++i) {
    gram.products.values[i] = static_cast<float>(squares[i / count].value() + squares[i % count].value() -
                                                 squares[count].value() - std::pow(distance(i / count, i % count), 2)) /
                              2;
  }
  auto const scores = learn::principal_scores(gram, 2);
  for (std::size_t i = 0; i < count; ++i)
    places[i] = {scores.columns > 0 ? scores.row(i)[0] : 0,
                 (scores.columns > 1 ? scores.row(i)[1] : 0) + std::sin(i) / 10};
  for (std::size_t step = 0; step < 60 * count; ++step) {
    std::size_t const i = step % count;
    std::array<running_mean, 2> pull;
    for (std::size_t j = 0; j < count; ++j) {
      double const apart = std::hypot(places[i][0] - places[j][0], places[i][1] - places[j][1]) + 1e-6,
                   wanted = distance(i, j) + 1e-3;
      for (std::size_t k = 0; k < 2 && j != i; ++k)
        pull.at(k).add(places[j].at(k) + wanted * (places[i].at(k) - places[j].at(k)) / apart, 1 / (wanted * wanted));
    }
    places[i] = {pull[0].value(), pull[1].value()};
  }
  return places;
}

}  // namespace tripcast::metro
