#pragma once

#include <limits>

#include "assign/roads.h"

namespace tripcast::assign {

// A cheapest path from one node to every other.
class path_tree {
 public:
  static constexpr double unreached = std::numeric_limits<double>::infinity();

  // `order` is the nodes by their cost in an earlier tree from this origin, or empty, and is kept fit for the next.
  // While costs have changed little, one pass in that order does nearly all of Dijkstra's work.
  void grow(roads const& network, std::span<double const> link_costs, id_index origin, std::vector<id_index>& order);

  std::vector<double> cost;
  std::vector<link_index> via;  // no_id at the origin, and where not reached

 private:
  struct entry {
    double cost;
    id_index node;
  };
  void push(entry one);
  entry pop();

  std::vector<entry> heap_;
  std::vector<std::uint8_t> is_ahead_;  // in the pass
};

}  // namespace tripcast::assign
