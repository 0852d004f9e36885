#pragma once

#include <unordered_map>

#include "assign/path_tree.h"

namespace tripcast::assign {

// Two ways between the same two nodes: Bar-Gera's paired alternative segments. If the second is empty, the first is a
// cycle.
struct way_pair {
  std::span<link_index const> first, second;
};

// Finds where one origin's flow leaves its tree of cheapest paths.
class detour_finder {
 public:
  // Lists a pair for each link that is used though it costs over `least_excess` more than the tree, the furthest first.
  // Returns what the origin's flow would save on the tree.
  double find(roads const& network, std::span<double const> link_costs, path_tree const& tree, std::span<double> flows,
              double least_excess, std::vector<link_index>& found);

  // `found` holds, for each pair, its two lengths and then its links.
  static void each(std::span<link_index const> found, auto const& visit) {
    for (; !found.empty(); found = found.subspan(2 + found[0] + found[1]))
      visit(way_pair{found.subspan(2, found[0]), found.subspan(2 + found[0], found[1])});
  }

 private:
  void trace(roads const& network, path_tree const& tree, link_index last, std::span<double> flows,
             std::vector<link_index>& found);

  struct node_marks {
    double most_inflow = 0;
    link_index fullest = no_id;
    std::uint32_t on_tree = 0, on_detour = 0;  // the number of the trace that last met it
  };
  std::vector<node_marks> marks_;
  std::vector<std::pair<double, link_index>> costly_;
  std::uint32_t traces_ = 0;
};

// Moves an origin's flow from the dearer way toward equal costs. Returns whether it now uses both.
bool balance(roads& network, way_pair ways, std::span<double> flows);

// The pairs that are worth balancing again and again, each once, with the origins that use it.
class pair_pool {
 public:
  void add(way_pair ways, std::uint32_t origin);
  // Balances each pair whose ways differ by over `least_difference`. Returns the cost that this saved, roughly.
  double sweep(roads& network, std::span<std::vector<double>> flows, double least_difference);
  // Forgets those of which only the cheaper way is used.
  void prune();
  // Links that a sweep reads.
  std::size_t size() const { return links_.size(); }

 private:
  struct entry {
    std::uint64_t key;
    std::uint32_t begin, split, end;
    int empty_way = -1;  // that no origin has flow on
    std::vector<std::uint32_t> origins;
    std::size_t turn = 0;  // of the origin that last had flow to give
  };

  std::vector<link_index> links_;
  std::vector<entry> entries_;
  std::unordered_map<std::uint64_t, std::size_t> by_key_;
};

}  // namespace tripcast::assign
