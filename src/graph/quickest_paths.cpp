#include "graph/quickest_paths.h"

#include <queue>
#include <utility>

namespace tripcast::graph {

digraph::digraph(std::size_t nodes, std::vector<arc> all) : arcs(std::move(all)), leaving_(nodes) {
  for (std::uint32_t i = 0; i < arcs.size(); ++i) leaving_[arcs[i].from].push_back(i);
}

path_bush cheapest_paths(digraph const& network, std::uint32_t source) {
  path_bush bush{std::vector(network.nodes(), path_bush::unreachable), std::vector<double>(network.nodes())};
  using entry = std::pair<std::int64_t, std::uint32_t>;
  std::priority_queue<entry, std::vector<entry>, std::greater<>> waiting;
  std::vector<std::uint32_t> settled;
  for (waiting.emplace(bush.cost[source] = 0, source); !waiting.empty();) {
    auto const [cost, node] = waiting.top();
    waiting.pop();
    if (cost > bush.cost[node]) continue;
    settled.push_back(node);
    for (auto const i : network.leaving(node)) {
      auto const& next = network.arcs[i];
      if (cost + next.cost < bush.cost[next.to]) waiting.emplace(bush.cost[next.to] = cost + next.cost, next.to);
    }
  }
  bush.paths[source] = 1;
  for (auto const node : settled) {
    for (auto const i : network.leaving(node)) {
      auto const& next = network.arcs[i];
      if (bush.cost[node] + next.cost != bush.cost[next.to]) continue;
      bush.paths[next.to] += bush.paths[node];
      bush.arcs.push_back(i);
    }
  }
  return bush;
}

std::vector<double> load_bush(digraph const& network, path_bush const& bush, std::vector<double> amounts,
                              std::size_t width) {
  std::vector<double> loads(bush.arcs.size() * width);
  for (std::size_t i = bush.arcs.size(); i-- > 0;) {
    auto const& step = network.arcs[bush.arcs[i]];
    double const share = bush.paths[step.from] / bush.paths[step.to];
    for (std::size_t k = 0; k < width; ++k)
      amounts[step.from * width + k] += loads[i * width + k] = share * amounts[step.to * width + k];
  }
  return loads;
}

}  // namespace tripcast::graph
