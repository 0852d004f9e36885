#pragma once

#include "assign/route_choice.h"
#include "assign/zone_access.h"
#include "commands/options.h"

namespace tripcast::commands {

command assign_command();

// One network, loaded with one demand.
struct scenario {
  struct demand_class {
    std::string name;
    id_pool zones;
    std::vector<id_index> nodes;  // by zone
    assign::sorted_demand demand;
  };

  geo::road_network network;
  std::size_t listed_links = 0;  // the others are connectors
  std::optional<assign::roads> roads;
  std::vector<demand_class> classes;
  assign::route_loading loading;

  assign::roads::load const& load_of(std::size_t link) const { return roads->loads[roads->place_of[link]]; }
  // Vehicle hours, in passenger cars.
  double hours() const;
};

std::shared_ptr<scenario const> solve_scenario(std::string const& network, std::vector<std::string> const& demands,
                                               call const& job);

// What each class's model makes of routes, from --choice and --mode.
std::vector<assign::travel_class> classes_by_model(scenario const& own, call const& job);

}  // namespace tripcast::commands
