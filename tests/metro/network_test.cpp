#include <numeric>

#include "core/random.h"
#include "metro/station_shapes.h"
#include "workspace.h"

namespace tripcast {
namespace {

// Every simple path, walked out.
void walk(metro::network const& net, std::vector<id_index>& path, double minutes, id_index goal,
          std::map<double, std::vector<std::vector<id_index>>>& found) {
  if (path.back() == goal) return found[minutes].push_back(path);
  for (auto const& link : net.links) {
    auto const next = link.from == path.back() ? link.to : link.to == path.back() ? link.from : no_id;
    if (next == no_id || std::ranges::count(path, next) > 0) continue;
    path.push_back(next);
    walk(net, path, minutes + link.minutes, goal, found);
    path.pop_back();
  }
}

TEST(metro_routing, agrees_with_listing_every_path) {
  constexpr id_index size = 7;
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    random_stream random(seed);
    metro::network net;
    for (id_index i = 0; i < size; ++i) net.stations.add_number(i);
    for (int i = 0; i < 11; ++i) {
      auto const from = static_cast<id_index>(random.below(size)),
                 to = static_cast<id_index>((from + 1 + random.below(size - 1)) % size);
      net.links.push_back({from, to, net.lines.add("A"), 1.0 + static_cast<double>(random.below(2))});
    }
    net.tidy();
    metro::demand trips{std::vector<double>(size * size)};
    for (auto& one : trips.daily) one = static_cast<double>(random.below(9));
    std::vector<double> betweenness(size), through(size);
    for (id_index pair = 0; pair < size * size; ++pair) {
      std::map<double, std::vector<std::vector<id_index>>> found;
      std::vector start{pair / size};
      walk(net, start, 0, pair % size, found);
      if (found.empty()) continue;
      auto const& best = found.begin()->second;
      for (auto const& path : best) {
        for (std::size_t i = 1; i + 1 < path.size(); ++i)
          betweenness[path[i]] += 0.5 / std::ssize(best), through[path[i]] += trips.daily[pair] / std::ssize(best);
      }
    }
    auto const routed = metro::route(net, 0, trips, run_context());
    EXPECT_THAT(routed.betweenness, testing::Pointwise(testing::DoubleNear(1e-9), betweenness));
    EXPECT_THAT(routed.through, testing::Pointwise(testing::DoubleNear(1e-9), through));
  }
}

TEST(amss, is_one_for_equal_series_and_forgives_a_shift_more_than_a_reversal) {
  std::vector<double> const peak{0, 0, 0, 5, 0, 0, 0, 0}, later{0, 0, 0, 0, 5, 0, 0, 0}, trough{5, 5, 5, 0, 5, 5, 5, 5};
  EXPECT_NEAR(metro::amss(peak, peak, 1), 1, 1e-12);
  EXPECT_GT(metro::amss(peak, later, 1), 0.95);
  EXPECT_LT(metro::amss(peak, trough, 1), 0.9);
}

class metro_network : public workspace {
 protected:
  // a - b - c on line 1, and a - d - c on lines 2 and 3, which is quicker but for the change.
  metro_network() {
    write_text("links.csv", "from,to,minutes,line,capacity\na,b,15,1,600\nb,c,15,1,600\na,d,14,2,600\nd,c,14,3,600\n");
    write_text(
        "od.csv",
        "time,origin,destination,trips\n2025-03-03 08:00,a,c,100\n2025-03-03 08:30,a,c,20\n2025-03-03 17:00,c,a,90\n");
  }
};

TEST_F(metro_network, changing_line_costs_and_loads_come_after_the_travel_time) {
  run("metro stations od.csv --links links.csv --out s.csv --link-loads loads.csv --report r.html");
  auto const stations = rows_of("s.csv");
  EXPECT_EQ(stations[0]["class"], "residential");
  EXPECT_EQ(stations[0]["morning_peak"], 120);
  EXPECT_EQ(stations[2]["class"], "work");
  EXPECT_EQ(stations[1]["through_per_day"], 210);
  EXPECT_THAT(read("loads.csv"), testing::HasSubstr("b,c,1,08:00,50,250\nb,c,1,08:30,60,240\nb,c,1,09:00,10,290\n"));
  run("metro stations od.csv --links links.csv --transfer-minutes 1 --out s.csv");
  EXPECT_EQ(rows_of("s.csv")[3]["through_per_day"], 210);
}

TEST_F(metro_network, a_new_line_and_a_closure_reroute_the_trips) {
  write_text("new.csv", "from,to,minutes,line\na,e,5,4\ne,c,5,4\n");
  EXPECT_EQ(run("metro what-if od.csv --links links.csv --new-links new.csv --out c.csv --report r.html")
                ["hours_saved_a_day"],
            70);
  EXPECT_EQ(rows_of("c.csv")[1]["rerouted_change"], -210);
  EXPECT_EQ(rows_of("c.csv")[4]["rerouted_change"], 210);
  EXPECT_EQ(run("metro what-if od.csv --links links.csv --close b --close d:c --out c.csv")["new_trips_with_no_path"],
            210);
}

TEST_F(metro_network, a_change_may_call_stations_by_name_and_must_touch_the_network) {
  write_text("names.csv", "station,name,lat,lon\na,Mill,50,8\nb,Pond,50.1,8\nc,Quay,50.1,8.1\nd,Pond,50,8.1\n");
  write_text("new.csv", "from,to,minutes,line\nMill,quay,10,4\n");
  std::string const line = "metro what-if od.csv --links links.csv --out c.csv ",
                    named = line + "--stations names.csv ";
  EXPECT_EQ(run(named + "--new-links new.csv")["hours_saved_a_day"], 70);
  EXPECT_EQ(rows_of("c.csv").size(), 4);
  EXPECT_THAT(run(named + "--close Quay")["finding"].get<std::string>(),
              testing::StartsWith("Closing Quay: 210 trips a day would have no path."));
  expect_refusal(line + "--new-links new.csv", 3, "none of its stations");
  expect_refusal(named + "--close Pond", 2, "the ids b, d");
  expect_refusal(named + "--close a:c", 2, "neighbours of a are b, d");
  write_text("new.csv", "from,to,minutes,line\nMill,a,1,4\n");
  expect_refusal(named + "--new-links new.csv", 3, "to themselves");
  write_text("new.csv", "from,to,minutes,line\nMill,a,1,4\nMill,c,10,4\n");
  EXPECT_EQ(run(named + "--new-links new.csv")["hours_saved_a_day"], 70);
  EXPECT_THAT(said, testing::HasSubstr("link from a station to itself"));
}

TEST_F(metro_network, a_feed_gives_one_station_for_an_interchange) {
  write_feed("stop_id,stop_name,stop_lat,stop_lon\na,A,50,8\nx1,Cross,50.01,8\nx2,Cross,50.0101,8\nc,C,50.01,8.01\n",
             "route_id,service_id,trip_id\n1,S,up\n2,S,across\n",
             "trip_id,stop_id,stop_sequence,arrival_time\nup,a,1,8:00:00\nup,x1,2,8:03:00\nacross,x2,1,8:00:00\nacross,"
             "c,2,8:02:00\n");
  run("metro stations od.csv --links feed --out s.csv");
  auto const stations = rows_of("s.csv");
  ASSERT_EQ(stations.size(), 3);
  EXPECT_EQ(stations[0]["mean_minutes"], 3 + 4 + 2);
  EXPECT_EQ(stations[2]["through_per_day"], 210);
}

}  // namespace
}  // namespace tripcast
