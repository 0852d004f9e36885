#pragma once

#include <cmath>
#include <span>
#include <vector>

#include "geo/road_network.h"

namespace tripcast::assign {

using link_index = std::uint32_t;

struct cost_weights {
  double toll = 0, distance = 0;  // minutes for one unit of each
  double period_hours = 1;        // of the demand; capacities are by the hour
};

// A network with its flows, laid out for searching: links are in the order of their tails.
class roads {
 public:
  roads(geo::road_network const& network, cost_weights weights);

  struct load {
    double flow = 0, cost = 0, slope = 0;  // the last is of cost by flow
    double free_cost, delay_scale, inverse_capacity, power;
  };

  std::size_t nodes() const { return is_through.size(); }
  std::size_t size() const { return head.size(); }
  void set_flow(link_index link, double flow) {
    auto& own = loads[link];
    double const ratio = (own.flow = flow > 0 ? flow : 0) * own.inverse_capacity;
    double const lower = own.delay_scale * (own.power == 4 ? ratio * ratio * ratio : std::pow(ratio, own.power - 1));
    own.cost = own.free_cost + lower * ratio;
    own.slope = lower * own.power * own.inverse_capacity;
  }
  std::vector<double> costs() const;
  // Without the toll and the distance.
  std::vector<double> minutes() const;
  double total_cost() const;

  std::vector<link_index> first_out;  // by node, and then the end
  std::vector<std::uint8_t> is_through;
  std::vector<id_index> tail, head;
  std::vector<load> loads;
  std::vector<geo::road_network::link> described;
  std::vector<link_index> place_of;  // of each of the network's links
};

// The trips from one node, in passenger cars.
struct origin_demand {
  id_index origin;
  std::vector<std::pair<id_index, double>> trips;
};

}  // namespace tripcast::assign
