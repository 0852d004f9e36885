#include "assign/detours.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "core/random.h"

namespace tripcast::assign {
namespace {

struct newton_step {
  double difference, amount;  // of cost, first way less second; and of flow, which is never negative
};

newton_step step_for(roads const& network, way_pair ways) {
  double difference = 0, slope = 1e-300;
  for (auto const link : ways.first) difference += network.loads[link].cost, slope += network.loads[link].slope;
  for (auto const link : ways.second) difference -= network.loads[link].cost, slope += network.loads[link].slope;
  return {difference, ways.second.empty() ? path_tree::unreached : std::abs(difference) / slope};
}

// Up to `most` of one origin's flow, from the first way to the second. Returns how much.
double move_flow(way_pair ways, std::span<double> flows, double most) {
  for (auto const link : ways.first) {
    most = std::min(most, flows[link]);
    if (most == 0) return 0;
  }
  for (auto const link : ways.first) flows[link] -= most;
  for (auto const link : ways.second) flows[link] += most;
  return most;
}

void move_total(roads& network, way_pair ways, double amount) {
  if (amount == 0) return;
  for (auto const link : ways.first) network.set_flow(link, network.loads[link].flow - amount);
  for (auto const link : ways.second) network.set_flow(link, network.loads[link].flow + amount);
}

}  // namespace

// Goes back from `last` along the fullest links, until it meets the tree's path to the same node or itself.
void detour_finder::trace(roads const& network, path_tree const& tree, link_index last, std::span<double> flows,
                          std::vector<link_index>& found) {
  auto const start = found.size();
  auto const end = network.head[last], stamp = ++traces_;
  found.insert(found.end(), {0, 0});
  marks_[end].on_detour = stamp;
  auto climber = end, node = end;
  for (auto link = last;; link = marks_[node].fullest) {
    if (link == no_id) {  // what rounding has left on a link that nothing feeds
      flows[found.back()] = 0;
      return found.resize(start);
    }
    found.push_back(link);
    node = network.tail[link];
    if (std::exchange(marks_[node].on_detour, stamp) == stamp) break;
    for (; tree.via[climber] != no_id && tree.cost[climber] >= tree.cost[node]; marks_[climber].on_tree = stamp)
      climber = network.tail[tree.via[climber]];
    if (marks_[node].on_tree != stamp) continue;
    found[start] = static_cast<link_index>(found.size() - start - 2);
    for (auto at = end; at != node; at = network.tail[found.back()]) found.push_back(tree.via[at]), ++found[start + 1];
    return;
  }
  auto const links = found.begin() + static_cast<std::ptrdiff_t>(start) + 2;
  found.erase(links, std::find_if(links, found.end(), [&](link_index link) { return network.head[link] == node; }));
  found[start] = static_cast<link_index>(found.size() - start - 2);
}

double detour_finder::find(roads const& network, std::span<double const> link_costs, path_tree const& tree,
                           std::span<double> flows, double least_excess, std::vector<link_index>& found) {
  marks_.assign(network.nodes(), {});
  costly_.clear();
  traces_ = 0;
  double excess = 0;
  for (link_index link = 0; link < flows.size(); ++link) {
    double const flow = flows[link];
    if (flow == 0) continue;
    auto const to = network.head[link];
    if (auto& own = marks_[to]; flow > own.most_inflow) own.most_inflow = flow, own.fullest = link;
    if (tree.via[to] == link) continue;
    double const more = tree.cost[network.tail[link]] + link_costs[link] - tree.cost[to];
    excess += flow * more;
    if (more > least_excess) costly_.emplace_back(-tree.cost[to], link);
  }
  std::ranges::sort(costly_);
  for (auto const link : costly_ | std::views::values) trace(network, tree, link, flows, found);
  return excess;
}

bool balance(roads& network, way_pair ways, std::span<double> flows) {
  auto const [difference, amount] = step_for(network, ways);
  if (difference < 0) return true;
  double const moved = move_flow(ways, flows, amount);
  move_total(network, ways, moved);
  return moved == amount;
}

void pair_pool::add(way_pair ways, std::uint32_t origin) {
  if (ways.second.empty()) return;
  if (ways.first[0] > ways.second[0]) std::swap(ways.first, ways.second);
  // If two pairs had one key, an origin would only be offered a pair that it has no flow on.
  std::uint64_t key = 0;
  for (auto const way : {ways.first, ways.second}) {
    for (auto const link : way) key = (key + link + 1) * 0x9E3779B97F4A7C15 ^ key >> 29;
  }
  auto const [found, is_new] = by_key_.try_emplace(key, entries_.size());
  if (is_new) {
    auto const begin = static_cast<std::uint32_t>(links_.size()),
               split = begin + static_cast<std::uint32_t>(ways.first.size());
    links_.append_range(ways.first), links_.append_range(ways.second);
    entries_.emplace_back(key, begin, split, static_cast<std::uint32_t>(links_.size()));
  }
  auto& own = entries_[found->second];
  own.empty_way = -1;
  if (auto const place = std::ranges::lower_bound(own.origins, origin); place == own.origins.end() || *place != origin)
    own.origins.insert(place, origin);
}

double pair_pool::sweep(roads& network, std::span<std::vector<double>> flows, double least_difference) {
  double saved = 0;
  for (auto& own : entries_) {
    way_pair ways{{&links_[own.begin], own.split - own.begin}, {&links_[own.split], own.end - own.split}};
    auto const [difference, amount] = step_for(network, ways);
    int const dearer = difference > 0 ? 0 : 1;
    if (std::abs(difference) <= least_difference || own.empty_way == dearer) continue;
    if (dearer == 1) std::swap(ways.first, ways.second);
    double moved = 0;
    own.empty_way = dearer;
    for (std::size_t tries = 0; tries < own.origins.size(); ++tries, own.turn = (own.turn + 1) % own.origins.size()) {
      double const wanted = amount - moved, given = move_flow(ways, flows[own.origins[own.turn]], wanted);
      moved += given;
      if (given < wanted) continue;
      own.empty_way = -1;
      break;
    }
    move_total(network, ways, moved);
    saved += moved * std::abs(difference);
  }
  return saved;
}

void pair_pool::prune() {
  std::erase_if(entries_, [](entry const& one) { return one.empty_way >= 0; });
  by_key_.clear();
  std::uint32_t size = 0;
  for (auto&& [i, own] : entries_ | std::views::enumerate) {
    auto const back = own.begin - size;
    if (back > 0) std::copy(&links_[own.begin], links_.data() + own.end, &links_[size]);
    own.begin -= back, own.split -= back, size = own.end -= back;
    by_key_.emplace(own.key, i);
  }
  links_.resize(size);
}

}  // namespace tripcast::assign
