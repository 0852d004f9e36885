#include "commands/demo.h"
#include "eta/model.h"
#include "workspace.h"

namespace tripcast {
namespace {

class eta_tool : public workspace {
 protected:
  // Only the first `trips` of each route and day are kept.
  void simulate(int days, int trips) {
    io::session files({}, context);
    commands::write_bus_inputs({2, 1}, days, ".", ".parquet", files);
    run("eta arrivals positions.parquet --gtfs gtfs --out all.csv");
    lines = split(trimmed(read("all.csv")), '\n');
    std::erase_if(lines, [&](auto const& line) { return is_digit(line[0]) && std::stoi(line.substr(14)) >= trips; });
    write_text("a.csv", join(lines, "\n"));
  }

  // Without the passages that became known from then on.
  void write_until(std::string const& path, std::string const& instant) {
    auto kept = lines;
    for (auto& line : std::span(kept).subspan(1)) {
      auto cells = split(line, ',');
      if (cells[9] >= instant) cells[6] = cells[7] = cells[9] = "";
      line = join(cells, ",");
    }
    write_text(path, join(kept, "\n"));
  }

  std::vector<std::string> lines;
};

TEST_F(eta_tool, auto_beats_the_timetable_and_history_with_honest_intervals) {
  simulate(5, 100);
  auto const scores = run(
      "eta evaluate a.csv --gtfs gtfs --method auto --method history --method lstm --report r.html --links-out l.csv")
      ["methods"];
  for (std::size_t baseline : {1, 3, 4})
    EXPECT_LT(std::max(scores[0]["mae"], scores[2]["mae"]), scores[baseline]["mae"]);
  EXPECT_NEAR(scores[0]["coverage"].get<double>(), 80, 8);
}

TEST_F(eta_tool, every_method_ignores_the_future_and_rises_along_the_trip) {
  simulate(1, 36);
  write_until("past.csv", "2025-03-03T07:30");
  write_until("cut.csv", "2025-03-03T07:40");
  for (auto const& method : eta::method_names()) {
    run("eta fit past.csv --gtfs gtfs --out m --method " + method);
    run("eta predict m a.csv --out whole.csv");
    run("eta predict m cut.csv --out early.csv");
    EXPECT_TRUE(read("whole.csv").starts_with(read("early.csv"))) << method;
    auto const rows = rows_of("early.csv");
    ASSERT_GT(rows.size(), 500) << method;
    for (std::size_t i = 1; i < rows.size(); ++i) {
      auto const& row = rows[i];
      ASSERT_TRUE(row["issued_at"] <= row["low"] && row["low"] <= row["arrival"] && row["arrival"] <= row["high"])
          << method;
      ASSERT_TRUE(row["stop_sequence"] == row["from_sequence"].get<int>() + 1 ||
                  row["arrival"] >= rows[i - 1]["arrival"])
          << method;
    }
  }
  run("eta predict m cut.csv --quantile 0.1 --out safe.csv");
  EXPECT_LT(rows_of("safe.csv")[300]["arrival"], rows_of("early.csv")[300]["arrival"]);
}

TEST_F(eta_tool, the_days_to_forecast_and_to_test_on_can_be_chosen) {
  simulate(3, 6);
  run("eta fit a.csv --gtfs gtfs --method history --out m");
  std::string const predict = "eta predict m a.csv --out f.csv --from 2025-03-04 --to ",
                    evaluate = "eta evaluate a.csv --gtfs gtfs --method history --test-days ";
  run(predict + "2025-03-04");
  for (auto const& row : {rows_of("f.csv").front(), rows_of("f.csv").back()})
    EXPECT_EQ(row["service_date"], "2025-03-04");
  expect_refusal(predict + "2025-03-03", 2, "--to is before");
  EXPECT_THAT(run(evaluate + "2")["test_from"].get<std::string>(), testing::StartsWith("2025-03-04"));
  expect_refusal(evaluate + "3", 3, "only 3 service days");
}

TEST_F(eta_tool, another_citys_model_or_feed_is_refused) {
  simulate(1, 6);
  run("eta fit a.csv --gtfs gtfs --method history --out m");
  write_text("other.csv",
             "service_date,trip_id,stop_sequence,stop_id,arrival\n2025-03-04,t,1,mill,2025-03-04 "
             "08:00\n2025-03-04,t,2,quay,2025-03-04 08:05\n");
  expect_refusal("eta predict m other.csv --out f.csv", 3, "knows none");
  expect_refusal("eta fit other.csv --gtfs gtfs --out m", 3, "lacks nearly all the stops");
}

TEST_F(eta_tool, a_flow_table_foretells_a_slow_link) {
  std::string arrivals = "service_date,trip_id,stop_sequence,stop_id,arrival\n",
              flows = "time,from_stop,to_stop,seconds\n";
  random_stream random(1);
  for (int trip = 0; trip < 900; ++trip) {
    auto const leaves = midnight_of(20150) + 900 * trip;
    auto const seconds = static_cast<int>(random.uniform(100, 300));
    flows += std::format("{},a,b,{}\n", time_text(leaves - 5), seconds);
    arrivals += std::format("{0},{1},1,a,{2}\n{0},{1},2,b,{3}\n", date_text(day_of(leaves)), trip, time_text(leaves),
                            time_text(leaves + seconds));
  }
  write_text("a.csv", arrivals);
  write_text("flow.csv", flows);
  std::string const line = "eta evaluate a.csv --timezone Europe/Berlin --method linear";
  EXPECT_GT(run(line)["methods"][0]["mae"], 40);
  EXPECT_LT(run(line + " --flow flow.csv")["methods"][0]["mae"], 5);
}

}  // namespace
}  // namespace tripcast
