#include "assign/roads.h"

#include <algorithm>
#include <numeric>
#include <ranges>

namespace tripcast::assign {

roads::roads(geo::road_network const& network, cost_weights weights)
    : first_out(network.nodes.size() + 1),
      is_through(std::from_range, network.nodes | std::views::transform(&geo::road_network::node::is_through)),
      place_of(network.links.size()) {
  std::vector order(std::from_range, std::views::iota(0UZ, network.links.size()));
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return network.links[i].from; });
  for (auto const i : order) {
    auto const& link = described.emplace_back(network.links[i]);
    place_of[i] = static_cast<link_index>(size());
    ++first_out[link.from + 1];
    tail.push_back(link.from), head.push_back(link.to);
    bool const is_flat = link.power == 0 || link.b * link.free_time == 0;
    loads.push_back({.free_cost = link.free_time * (is_flat ? 1 + link.b : 1) + weights.toll * link.toll +
                                  weights.distance * link.length,
                     .delay_scale = is_flat ? 0 : link.free_time * link.b,
                     .inverse_capacity = link.capacity > 0 ? 1 / (link.capacity * weights.period_hours) : 0,
                     .power = is_flat ? 4 : link.power});
    described.back().free_time *= is_flat ? 1 + link.b : 1;
    set_flow(place_of[i], 0);
  }
  std::partial_sum(first_out.begin(), first_out.end(), first_out.begin());
}

std::vector<double> roads::costs() const { return {std::from_range, loads | std::views::transform(&load::cost)}; }

std::vector<double> roads::minutes() const {
  return {std::from_range,
          std::views::zip_transform(
              [](load const& own, auto const& link) { return link.free_time + own.cost - own.free_cost; }, loads,
              described)};
}

double roads::total_cost() const {
  return std::ranges::fold_left(loads, 0.0, [](double sum, load const& own) { return sum + own.flow * own.cost; });
}

}  // namespace tripcast::assign
