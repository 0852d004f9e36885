#include "city/metro_system.h"
#include "workspace.h"

namespace tripcast {
namespace {

using metro_tool = workspace;

TEST_F(metro_tool, each_rule_of_chaining) {
  write_text("stations.csv", "station,lat,lon\nhome,50,8\nwork,50.05,8\nnear work,50.051,8\nshop,50.1,8\n");
  write_text("taps.csv", R"(transaction_id,token_id,event_timestamp,stop_id,line,fare_action
t1,SECRET,2025-03-03 08:00,home,A,Enter
t2,SECRET,2025-03-03 08:00:30,home,A,Enter
t3,SECRET,2025-03-03 08:30,near work,B,Enter
t4,SECRET,2025-03-04 01:00,work,A,Enter
t5,other,2025-03-03 09:00,home,A,Enter
t6,third,2025-03-03 09:00,shop,B,Enter
t7,third,2025-03-03 09:20,near work,B,Exit
8,third,2025-03-03 09:30,home,A,Purchase
)");
  auto const summary = run("metro chain taps.csv --stations stations.csv --out t.csv --flows f.csv --report r.html");
  std::set<std::string> found;
  for (auto const& row : rows_of("t.csv"))
    found.insert(std::format("{} {} {} {}", row["tap"].dump(), row["destination"].dump(), row["rule"].dump(),
                             row["leg"].get<double>()));
  EXPECT_THAT(found, testing::ElementsAre(R"("t1" "work" "next tap" 1)", R"("t2" "work" "next tap" 1)",
                                          R"("t3" null "none" 2)", R"("t4" "home" "first of day" 1)",
                                          R"("t5" "work" "stop habit" 1)", R"("t6" "near work" "exit tap" 1)"));
  EXPECT_EQ(summary["companions"], 1);
  EXPECT_EQ(summary["riders_not_in_flows"], 1);
  EXPECT_EQ((read("r.html") + read("t.csv") + printed).find("SECRET"), std::string::npos);
}

TEST_F(metro_tool, chaining_finds_simulated_trips_and_its_flows_keep_every_boarding) {
  city::metro_system const metro(2, 5, 1);
  write_table("stations.csv", metro.stations());
  write_table("taps.csv", metro.taps(1500, 5));
  run("metro chain taps.csv --stations stations.csv --out t.csv --flows f.csv --places p.csv");
  auto const truth = rows_of("taps.csv");
  double right = 0, flow = 0;
  for (auto const& row : rows_of("t.csv"))
    right += row["destination"] == truth[row["tap"].get<std::size_t>() - 1]["true_destination"] ? 1 : 0;
  for (auto const& row : rows_of("f.csv")) flow += row["trips"].get<double>();
  EXPECT_GT(right / std::ssize(truth), 0.85);
  EXPECT_NEAR(flow, std::ssize(truth), 1e-3);
  run("metro chain taps.csv --stations stations.csv --out again.csv --memory 1 --threads 1");
  EXPECT_TRUE(read("again.csv") == read("t.csv"));
}

TEST_F(metro_tool, auto_beats_the_baselines_after_a_line_opens) {
  write_table("od.parquet", city::metro_system(3, 3, 1).flows(19, 30, 14));
  auto const scores = run("metro evaluate od.parquet --test-days 3 --report r.html")["later_days"];
  for (std::size_t other = 1; other < scores.size(); ++other) EXPECT_LT(scores[0]["rmse"], scores[other]["rmse"]);
  EXPECT_NEAR(scores[0]["coverage"].get<double>(), 80, 8);
}

TEST_F(metro_tool, no_method_knows_later_slots_or_where_travellers_are_bound) {
  city::metro_system const metro(2, 2, 1);
  write_table("links.csv", metro.links());
  write_table("past.csv", metro.flows(9, 60));
  write_table("od.csv", metro.flows(10, 60));
  auto const falsify = [&](std::string const& from_hour) {
    std::string text = "time,origin,destination,trips\n";
    for (auto const& row : rows_of("od.csv")) {
      std::string const time = row["time"];
      text += std::format("{},{},{},{}\n", time, row["origin"].get<int>(),
                          time >= "2025-03-12 " + from_hour ? 0 : row["destination"].get<int>(),
                          row["trips"].get<int>() * (time >= "2025-03-12 12" ? 3 : 1));
    }
    write_text("false.csv", text);
  };
  auto const forecast = [&](std::string const& table) {
    run("metro predict m " + table + " --from 2025-03-12T12:00 --to 2025-03-12T12:00 --out f.csv --stations-out e.csv");
    return read("f.csv");
  };
  falsify("10");
  for (std::string const method : {"average", "pca-knn", "pca-knn --links links.csv", "auto"}) {
    run("metro fit past.csv --delay-slots 2 --horizons 1,2 --out m --method " + method);
    EXPECT_TRUE(forecast("od.csv") == forecast("false.csv")) << method;
    EXPECT_GT(rows_of("f.csv").size(), 60) << method;
  }
  falsify("09");
  EXPECT_FALSE(forecast("od.csv") == forecast("false.csv"));
  run("metro predict m od.csv --out f.csv");
  EXPECT_EQ(rows_of("f.csv")[0]["time"], "2025-03-13 05:00:00");
}

TEST_F(metro_tool, a_forecast_names_stations_and_only_a_date_alone_means_its_whole_day) {
  write_table("od.csv", city::metro_system(2, 2, 1).flows(10, 60));
  std::string names = "station,name,lat,lon\n";
  for (int station = 0; station < 9; ++station) names += std::format("{},Quay,50,8\n", station);
  write_text("names.csv", names);
  run("metro fit od.csv --method average --out m");
  std::string const line = "metro predict m od.csv --stations names.csv --out f.csv --from 2025-03-11T12:00 --to ";
  EXPECT_THAT(run(line + "202503111300")["finding"].get<std::string>(), testing::HasSubstr(". Quay ("));
  EXPECT_EQ(rows_of("f.csv").back()["time"], "2025-03-11 13:00:00");
  run(line + "2025-03-11");
  EXPECT_EQ(rows_of("f.csv").back()["time"], "2025-03-11 23:00:00");
}

}  // namespace
}  // namespace tripcast
