#include <format>

#include "assign/equilibrium.h"
#include "assign/path_tree.h"
#include "city/road_system.h"
#include "core/random.h"
#include "workspace.h"

namespace tripcast {
namespace {

using testing::DoubleNear;
using testing::HasSubstr;
using testing::Pointwise;

std::vector<double> bellman_ford(assign::roads const& network, std::span<double const> costs, id_index origin) {
  std::vector best(network.nodes(), assign::path_tree::unreached);
  best[origin] = 0;
  for (std::size_t round = 0; round < network.nodes(); ++round) {
    for (auto const& [from, to, cost] : std::views::zip(network.tail, network.head, costs)) {
      if (from == origin || network.is_through[from] != 0) best[to] = std::min(best[to], best[from] + cost);
    }
  }
  return best;
}

// With parallel links, loops, links that take no time and nodes that are not through.
geo::road_network random_network(random_stream& random) {
  geo::road_network network;
  for (int node = 0; node < 25; ++node) network.nodes.push_back({.is_through = node > 2});
  for (int link = 0; link < 110; ++link) {
    network.links.push_back({static_cast<id_index>(random.below(25)), static_cast<id_index>(random.below(25)),
                             link % 7 == 0 ? 0 : random.uniform(1, 9), random.uniform(20, 90), 0.15,
                             std::array{4.0, 1.0, 2.5, 0.0}.at(link % 4)});
  }
  return network;
}

TEST(path_tree, agrees_with_bellman_ford_from_any_earlier_order) {
  random_stream random(1);
  for (int trial = 0; trial < 30; ++trial) {
    assign::roads const network(random_network(random), {});
    auto costs = network.costs();
    std::vector<id_index> order;
    for (assign::path_tree tree; double const change : {0.0, 0.01, 2.0, 0.1}) {
      for (auto& cost : costs) cost *= std::exp(change * random.normal());
      tree.grow(network, costs, 1, order);
      EXPECT_EQ(tree.cost, bellman_ford(network, costs, 1));
    }
  }
}

TEST(equilibrium, closes_the_gap_and_loses_no_trip_on_random_networks) {
  random_stream random(2);
  for (int trial = 0; trial < 60; ++trial) {
    assign::roads network(random_network(random), {}), alone = network;
    std::vector<assign::origin_demand> demand;
    std::vector<double> balance(network.nodes());
    for (id_index origin = 0; origin < 10; ++origin) {
      auto& trips = demand.emplace_back(origin).trips;
      for (auto const costs = bellman_ford(network, network.costs(), origin);
           auto const& [node, cost] : costs | std::views::enumerate) {
        if (node != origin && cost != assign::path_tree::unreached)
          balance[node] -= trips.emplace_back(node, random.uniform(0, 9)).second,
              balance[origin] += trips.back().second;
      }
    }
    run_context context;
    context.threads = 2;
    ASSERT_TRUE(assign::equilibrate(network, demand, 1e-10, context).has_converged) << trial;
    context.threads = 1;
    assign::equilibrate(alone, demand, 1e-10, context);
    EXPECT_EQ(network.costs(), alone.costs());
    double cheapest = 0;
    for (auto const& [origin, trips] : demand) {
      for (auto const costs = bellman_ford(network, network.costs(), origin); auto const& [node, amount] : trips)
        cheapest += amount * costs[node];
    }
    EXPECT_NEAR(network.total_cost() / cheapest, 1, 1.1e-10);
    for (auto const& [from, to, load] : std::views::zip(network.tail, network.head, network.loads))
      balance[from] -= load.flow, balance[to] += load.flow;
    EXPECT_THAT(balance, testing::Each(DoubleNear(0, 1e-8)));
  }
}

class assigning : public workspace {
 protected:
  static std::vector<double> column(std::string const& file, char const* name) {
    std::vector<double> values;
    for (auto const& row : rows_of(file)) values.push_back(row[name]);
    return values;
  }
};

TEST_F(assigning, braess_a_new_road_slows_everyone) {
  // Costs of 1 + 10 x, 50 + x and 10 + x.
  std::string const links =
      "1 3 1 1 1 10 1 0 0 1;\n1 4 1 1 50 0.02 1 0 0 1;\n3 2 1 1 50 0.02 1 0 0 1;\n4 2 1 1 1 10 1 0 0 1;\n";
  write_text("net.tntp", links);
  write_text("new.tntp", links + "3 4 1 1 10 0.1 1 0 0 1;\n");
  write_text("od.csv", "origin,destination,trips\n1,2,12\n2,1,5\n1,1,7\n9,2,1\n");
  write_text("counts.csv", "from,to,count\n1,3,3\n1,4,50\n");
  auto const summary =
      run("assign net.tntp od.csv --occupancy 4 --pcu 2 --gap 1e-12 --new-network new.tntp --counts counts.csv --skims "
          "k.csv --unrouted u.csv --out f.csv --report r.html");
  EXPECT_THAT(column("f.csv", "flow"), Pointwise(DoubleNear(1e-6), {3, 3, 3, 3, 0}));
  EXPECT_NEAR(rows_of("f.csv")[4]["new_flow"], 24 / 13.0, 1e-6);
  EXPECT_GT(summary["new"]["vehicle_hours"], summary["vehicle_hours"]);
  EXPECT_EQ(summary["trips_with_no_path"], 6);
  EXPECT_EQ(summary["geh5"], 50);
  EXPECT_NEAR(rows_of("k.csv")[1]["minutes"], 84, 1e-6);
  EXPECT_THAT(read("u.csv"), HasSubstr("2,1,5,no path\nod,9,2,1,zone not in the network"));
  write_text("net.tntp", "<NUMBER OF LINKS> 5\n" + links);
  expect_refusal("assign net.tntp od.csv --out f.csv", 3, "but states 5");
}

TEST_F(assigning, files_that_do_not_belong_together_are_told) {
  write_text("net.tntp", "<NUMBER OF ZONES> 3\n1 2 900 1 10 0.15 4 0 0 1;\n2 3 500 1 12 0.15 4 0 0 1;\n");
  write_text("trips.tntp", "<NUMBER OF ZONES> 2\nOrigin 1\n1 : 5; 2 : 60;\n");
  write_text("nodes.csv", "node,x,y\n1,8,50\n");
  EXPECT_THAT(run("assign net.tntp trips.tntp --nodes nodes.csv --out f.csv")["finding"].get<std::string>(),
              HasSubstr("60 trips between zones take 10 vehicle hours"));
  EXPECT_THAT(said, HasSubstr("has 2 zones and the network states 3"));
  EXPECT_THAT(said, HasSubstr("no place to 2 nodes"));
}

TEST_F(assigning, gmns_lengths_are_held_against_the_nodes) {
  write_text("config.csv", "long_length,speed,crs\nmile,mph,EPSG:32632\n");
  write_text("node.csv", "node_id,x_coord,y_coord,zone_id\nwest,500000,5500000,1\neast,501609,5500000,2\n");
  write_text("link.csv",
             "from_node_id,to_node_id,directed,length,free_speed,capacity,lanes\nwest,east,false,5280,30,500,2\nTotal,,"
             ",5280,,,\n");
  write_text("od.csv", "origin,destination,hour,trips\n2,1,8,1500\n2,1,9,500\n2,1,10,7\n");
  run("assign . od.csv --hour 8 --period 2 --out f.csv");
  EXPECT_THAT(said, HasSubstr("places show feet"));
  EXPECT_THAT(column("f.csv", "cost"), Pointwise(DoubleNear(1e-9), {2.0, 2.3}));
  expect_refusal("assign . od.csv --out f.csv", 2, "--hour");
}

TEST_F(assigning, a_gmns_link_that_lacks_a_node_is_never_taken_for_a_footer) {
  std::string const header = "from_node_id,to_node_id,free_flow_time,capacity\n", links = "1,2,5,900\n2,1,5,900\n";
  write_text("od.csv", "origin,destination,trips\n1,2,10\n");
  for (auto const& rows : {"1,,3,900\n" + links, links + ",2,3,900\n", ",,3,900\n" + links}) {
    write_text("link.csv", header + rows);
    expect_refusal("assign link.csv od.csv --out f.csv", 3, "lacks a node");
  }
  write_text("link.csv", header + ",,,\n" + links + ",,10,1800\nSource: the city,,,\n");
  EXPECT_EQ(run("assign link.csv od.csv --out f.csv")["inputs"][0]["dropped"], (json{{"a footer", 2}}));
}

TEST_F(assigning, modes_share_routes_as_their_models_say_at_the_settled_flows) {
  write_table("s.csv", city::route_survey(400, 2, 1));
  auto const models =
      run("choice fit s.csv --attributes time,congestion --segment mode --method logit --out model")["segments"];
  write_text("net.tntp", "1 2 900 1 10 0.15 4 0 0 1;\n1 2 500 1 12 0.15 4 0 0 1;\n");
  write_text("car.csv", "origin,destination,trips\n1,2,800\n");
  write_text("motorcycle.csv", "origin,destination,trips\n1,2,600\n");
  run("assign net.tntp car.csv motorcycle.csv --pcu 1 --pcu 0.5 --choice model --gap 1e-9 --out f.csv");
  auto const minutes = column("f.csv", "cost"), filled = column("f.csv", "flow_over_capacity");
  for (auto const& [mode, cars] : {std::pair{"car", 800}, {"motorcycle", 300}}) {
    auto const& own = models[mode]["estimates"];
    double const lead = own["time"].get<double>() * (minutes[0] - minutes[1]) +
                        own["congestion"].get<double>() * 4 * (filled[0] - filled[1]);
    EXPECT_NEAR(rows_of("f.csv")[0][std::string("flow_") + mode], cars / (1 + std::exp(-lead)), 1e-4);
  }
}

}  // namespace
}  // namespace tripcast
