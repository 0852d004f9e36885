#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

namespace tripcast::graph {

// Costs are whole and above zero, so that ties are exact.
struct arc {
  std::uint32_t from, to;
  std::int64_t cost;
};

class digraph {
 public:
  digraph(std::size_t nodes, std::vector<arc> all);

  std::size_t nodes() const { return leaving_.size(); }
  std::span<std::uint32_t const> leaving(std::size_t node) const { return leaving_[node]; }

  std::vector<arc> const arcs;

 private:
  std::vector<std::vector<std::uint32_t>> leaving_;
};

// All the cheapest paths from one node.
struct path_bush {
  static constexpr std::int64_t unreachable = std::numeric_limits<std::int64_t>::max();

  std::vector<std::int64_t> cost;   // by node
  std::vector<double> paths;        // by node: how many there are
  std::vector<std::uint32_t> arcs;  // that lie on one, those that start nearer first
};
path_bush cheapest_paths(digraph const& network, std::uint32_t source);

// Carries `width` amounts from the source to each node, shared equally among its cheapest paths, as Brandes does.
// `amounts` is [node][width], and is used up. Returns [arc of the bush][width].
std::vector<double> load_bush(digraph const& network, path_bush const& bush, std::vector<double> amounts,
                              std::size_t width);

}  // namespace tripcast::graph
