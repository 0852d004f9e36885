#include "assign/route_choice.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>

#include "assign/path_tree.h"
#include "core/error.h"
#include "core/parallel.h"
#include "core/random.h"
#include "learn/conditional_logit.h"

namespace tripcast::assign {
namespace {

// One origin's routes, pair after pair.
struct route_set {
  id_index origin = no_id;
  std::vector<id_index> destinations;
  std::vector<std::vector<double>> trips;  // by class and pair
  std::vector<std::size_t> pair_starts{0}, route_starts{0};
  std::vector<link_index> links;
  std::vector<double> overlap;  // by route: the logarithm of its path size

  std::span<link_index const> route(std::size_t i) const {
    return std::span(links).subspan(route_starts[i], route_starts[i + 1] - route_starts[i]);
  }
};

// The present costs, the free ones, and random views of the present ones.
std::vector<std::vector<double>> views_of_costs(roads const& network, std::uint64_t seed) {
  constexpr std::size_t views = 10;
  std::vector all(views, network.costs());
  all[1].assign_range(network.loads | std::views::transform(&roads::load::free_cost));
  random_stream random(seed);
  for (auto& cost : all | std::views::drop(2) | std::views::join) cost *= std::exp(0.5 * random.normal());
  return all;
}

void find_routes(route_set& own, roads const& network, std::span<std::vector<double> const> views) {
  constexpr double most_detour = 1.5, most_shared = 0.8;
  constexpr std::size_t most_routes = 5;
  std::vector<path_tree> trees(views.size());
  for (auto&& [tree, costs] : std::views::zip(trees, views)) {
    std::vector<id_index> order;
    tree.grow(network, costs, own.origin, order);
  }
  std::vector<std::uint8_t> users(network.size());  // a bit for each of this pair's routes
  auto const size_of = [&](link_index link) { return network.loads[link].free_cost + 1e-9; };
  std::vector<link_index> path;
  for (auto const destination : own.destinations) {
    auto const first = own.pair_starts.back();
    for (auto const& tree : trees) {
      auto const count = own.route_starts.size() - 1 - first;
      if (count == most_routes) break;
      path.clear();
      double cost = 0, size = 0;
      std::array<double, most_routes> shared{};
      for (auto link = tree.via[destination]; link != no_id; link = tree.via[network.tail[link]]) {
        path.push_back(link), cost += views[0][link], size += size_of(link);
        for (std::size_t k = 0; k < count; ++k) shared.at(k) += (users[link] >> k & 1) * size_of(link);
      }
      if (count > 0 &&
          (cost > most_detour * trees[0].cost[destination] || std::ranges::max(shared) >= most_shared * size))
        continue;
      for (auto const link : path) users[link] |= 1 << count;
      own.links.append_range(path), own.route_starts.push_back(own.links.size());
    }
    own.pair_starts.push_back(own.route_starts.size() - 1);
    for (auto i = first; i < own.pair_starts.back(); ++i) {
      double whole = 1e-300, alone = whole;
      for (auto const link : own.route(i)) whole += size_of(link), alone += size_of(link) / std::popcount(users[link]);
      own.overlap.push_back(std::log(alone / whole));
    }
    for (auto const link : std::span(own.links).subspan(own.route_starts[first])) users[link] = 0;
  }
}

std::vector<route_set> pairs_of(std::span<travel_class const> classes) {
  constexpr std::size_t most_pairs = 4'000'000;
  std::map<id_index, std::map<id_index, std::vector<double>>> trips;
  std::size_t pairs = 0;
  for (auto const& [k, own] : classes | std::views::enumerate) {
    for (auto const& one : own.demand) {
      for (auto const& [destination, amount] : one.trips)
        trips[one.origin].try_emplace(destination, classes.size()).first->second[k] += amount;
      if (pairs += one.trips.size(); pairs > most_pairs)
        throw input_error("", "route choice takes at most four million pairs of zones",
                          "Join zones with `od convert --aggregate`.");
    }
  }
  std::vector<route_set> sets;
  for (auto const& [origin, row] : trips) {
    auto& own = sets.emplace_back(origin, std::vector(std::from_range, row | std::views::keys));
    for (std::size_t k = 0; k < classes.size(); ++k)
      own.trips.emplace_back(std::from_range,
                             row | std::views::values | std::views::transform([k](auto const& one) { return one[k]; }));
  }
  return sets;
}

// [class][link], if everyone chose under the present flows.
std::vector<double> chosen_flows(roads const& network, std::span<route_set const> sets,
                                 std::span<travel_class const> classes, run_context const& context) {
  constexpr std::size_t parts = 16;
  auto const minutes = network.minutes();
  std::vector sums(parts, std::vector<double>(classes.size() * network.size()));
  parallel_for(context, parts, [&](std::size_t part) {
    for (auto const& own : sets | std::views::drop(part) | std::views::stride(parts)) {
      std::vector<route_facts> facts(own.overlap.size());
      for (auto&& [i, route] : facts | std::views::enumerate) {
        double free_time = 1e-9, filled = 0;
        for (auto const link : own.route(i)) {
          auto const& described = network.described[link];
          route.minutes += minutes[link], route.toll += described.toll, route.length += described.length,
              free_time += described.free_time;
          filled +=
              described.free_time * std::min(1.0, network.loads[link].flow * network.loads[link].inverse_capacity);
        }
        route.congestion = 1 + 4 * filled / free_time;
      }
      for (auto const& [k, kind] : classes | std::views::enumerate) {
        auto shares = kind.utilities(facts, own.pair_starts);
        std::ranges::transform(shares, own.overlap, shares.begin(), std::plus{});
        for (std::size_t pair = 0; pair < own.destinations.size(); ++pair) {
          learn::softmax(
              std::span(shares).subspan(own.pair_starts[pair], own.pair_starts[pair + 1] - own.pair_starts[pair]));
          for (auto i = own.pair_starts[pair]; i < own.pair_starts[pair + 1]; ++i) {
            for (auto const link : own.route(i))
              sums[part][k * network.size() + link] += own.trips[k][pair] * shares[i];
          }
        }
      }
    }
  });
  for (auto const& own : sums | std::views::drop(1)) std::ranges::transform(sums[0], own, sums[0].begin(), std::plus{});
  return sums[0];
}

}  // namespace

route_loading load_by_choice(roads& network, std::span<travel_class const> classes, double gap,
                             run_context const& context) {
  constexpr std::size_t most_rounds = 500;
  auto sets = pairs_of(classes);
  auto const views = views_of_costs(network, context.seed);
  parallel_for(context, sets.size(), [&](std::size_t i) { find_routes(sets[i], network, views); }, "Finding routes");
  route_loading made;
  double pairs = 0;
  for (auto const& own : sets)
    made.routes_a_pair += static_cast<double>(own.overlap.size()),
        pairs += static_cast<double>(own.destinations.size());
  made.routes_a_pair /= pairs;
  // Averages whose step grows while the flows close in, and is halved when they overshoot.
  auto flows = chosen_flows(network, sets, classes, context);
  auto& gaps = made.record.gaps;
  for (double step = 0.3;;) {
    for (link_index link = 0; link < network.size(); ++link)
      network.set_flow(link, std::ranges::fold_left(flows | std::views::drop(link) | std::views::stride(network.size()),
                                                    0.0, std::plus{}));
    auto const chosen = chosen_flows(network, sets, classes, context);
    double moved = 0, total = 1e-300;
    for (auto const& [own, wanted] : std::views::zip(flows, chosen)) moved += std::abs(wanted - own), total += own;
    if (!gaps.empty()) step = moved / total < gaps.back() ? std::min(1.0, 1.1 * step) : std::max(0.005, step / 2);
    gaps.push_back(moved / total);
    made.record.has_converged = gaps.back() <= gap;
    if (made.record.has_converged || gaps.size() == most_rounds) break;
    context.progress("Settling the choices", std::log(gaps.back()) / std::log(gap));
    for (auto&& [own, wanted] : std::views::zip(flows, chosen)) own = std::lerp(own, wanted, step);
  }
  for (auto const own : flows | std::views::chunk(network.size())) made.flows.emplace_back(std::from_range, own);
  return made;
}

}  // namespace tripcast::assign
