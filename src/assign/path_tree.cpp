#include "assign/path_tree.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "core/partitions.h"

namespace tripcast::assign {

void path_tree::push(entry one) {
  auto at = heap_.size();
  heap_.push_back(one);
  for (; at > 0 && one.cost < heap_[(at - 1) / 2].cost; at = (at - 1) / 2) heap_[at] = heap_[(at - 1) / 2];
  heap_[at] = one;
}

// Written out so that the choice of child is arithmetic: as a branch it cannot be predicted.
path_tree::entry path_tree::pop() {
  auto const top = heap_[0], last = heap_.back();
  std::size_t const size = heap_.size() - 1;
  std::size_t at = 0;
  for (std::size_t child = 1; child < size; child = 2 * at + 1) {
    child += heap_[child + 1].cost < heap_[child].cost ? 1 : 0;
    if (!(heap_[child].cost < last.cost)) break;
    heap_[std::exchange(at, child)] = heap_[child];
  }
  heap_[at] = last;
  heap_.pop_back();
  return top;
}

void path_tree::grow(roads const& network, std::span<double const> link_costs, id_index origin,
                     std::vector<id_index>& order) {
  cost.assign(network.nodes(), unreached);
  via.assign(network.nodes(), no_id);
  bool const is_first = order.empty();
  is_ahead_.assign(network.nodes(), is_first ? 0 : 1);
  cost[origin] = 0;
  auto const scan = [this, origin, &network, link_costs, costs = cost.data(), vias = via.data(),
                     heads = network.head.data()](id_index node) {
    if (network.is_through[node] == 0 && node != origin) return;
    double const here = costs[node];
    for (auto link = network.first_out[node], end = network.first_out[node + 1]; link < end; ++link) {
      auto const to = heads[link];
      double const there = here + link_costs[link];
      if (!(there < costs[to])) continue;
      costs[to] = there, vias[to] = link;
      if (is_ahead_[to] == 0) push({there, to});
    }
  };
  std::size_t corrections = 0;
  auto const correct = [&](double most) {
    while (!heap_.empty() && heap_[0].cost <= most) {
      auto const [at, node] = pop();
      if (at > cost[node]) continue;
      if (is_first) order.push_back(node);
      ++corrections;
      scan(node);
    }
  };
  if (is_first) push({0, origin});
  for (auto const node : std::span(order)) {
    is_ahead_[node] = 0;
    if (cost[node] == unreached) continue;
    correct(cost[node]);
    scan(node);
  }
  correct(unreached);
  if (!is_first && 20 * corrections > order.size()) {
    double const scale =
        (1 << 22) /
        (std::ranges::max(order | std::views::transform([&](id_index node) { return cost[node]; })) * 1.01 + 1e-300);
    radix_sort(order, [&](id_index node) { return static_cast<std::uint32_t>(cost[node] * scale); });
  }
}

}  // namespace tripcast::assign
