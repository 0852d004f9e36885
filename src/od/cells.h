#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "geo/zones.h"

namespace tripcast::od {

constexpr std::size_t most_cells = 250'000'000;

// A value for every cell, or for every pair, zone or hour, in the order of a cell_space.
using values = std::vector<float>;

// The cells that are modelled: every pair of zones in one group, at each hour. Cells are numbered by origin, then
// destination, then hour.
class cell_space {
 public:
  // Zones with equal `group_names` form a group, and one with none is alone. Without names, all zones form one.
  cell_space(geo::zones const& city, std::span<std::string const> group_names, int hours);

  std::size_t hours() const { return hours_; }
  std::size_t zones() const { return group_.size(); }
  std::size_t pairs() const { return origin_.size(); }
  std::size_t size() const { return pairs() * hours_; }

  id_index origin(std::size_t pair) const { return origin_[pair]; }
  id_index destination(std::size_t pair) const { return destination_[pair]; }
  std::size_t group(id_index zone) const { return group_[zone]; }
  std::size_t groups() const { return members_.size(); }
  // The zones of an origin's group; its pairs are numbered on from `first_pair` in this order.
  std::span<id_index const> destinations(id_index from) const { return members_[group_[from]]; }
  std::size_t first_pair(id_index from) const { return first_pair_[from]; }
  // For two zones of one group.
  std::size_t pair(id_index from, id_index to) const { return first_pair_[from] + place_in_group_[to]; }
  bool has_pair(id_index from, id_index to) const { return group_[from] == group_[to]; }

  // Between centres, by pair.
  values const& km() const { return km_; }
  // How many zones are nearer to the origin than the destination is, by pair.
  values const& rank() const { return rank_; }

  // A zone's nearest others in its group, with weights that fall with distance.
  struct nearby_zone {
    id_index zone;
    float weight;
  };
  std::span<nearby_zone const> nearby(id_index zone) const { return nearby_[zone]; }
  // Half the mean distance to the nearest few zones, or the radius of a polygon's area.
  float radius_km(id_index zone) const { return radius_km_[zone]; }

 private:
  void measure_from(id_index from, geo::zones const& city);

  std::size_t hours_;
  std::vector<std::uint32_t> group_, place_in_group_;
  std::vector<std::vector<id_index>> members_;
  std::vector<std::size_t> first_pair_;
  std::vector<id_index> origin_, destination_;
  values km_, rank_, radius_km_;
  std::vector<std::vector<nearby_zone>> nearby_;
};

}  // namespace tripcast::od
