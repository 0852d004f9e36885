#include <numeric>

#include "city/detectors.h"
#include "counts/calendar_terms.h"
#include "counts/evaluation.h"
#include "workspace.h"

namespace tripcast {
namespace {

using testing::Contains;
using testing::HasSubstr;

class counts_tool : public workspace {
 protected:
  static constexpr epoch_day first_day = city::detectors::first_day;

  // Counts from `changed_from` on are tripled.
  void simulate(std::string const& path, int days, int slot_minutes = 60,
                epoch_seconds changed_from = midnight_of(first_day + 9999)) {
    auto source = city::detectors(8, days, slot_minutes, 5).counts();
    write_table(path, {source.batch(), static_cast<std::size_t>(days), [&](table& batch, std::size_t) {
                         source.next();
                         batch = source.batch();
                         for (std::size_t i = 0; i < batch[0].size(); ++i)
                           batch[2].numbers[i] *= batch[0].integers[i] >= changed_from ? 3 : 1;
                       }});
  }
};

TEST_F(counts_tool, finds_each_kind_of_fault_and_no_other) {
  simulate("c.csv", 500);
  run("counts patterns c.csv --holidays DE-NW --out days.csv --faults faults.csv --factors factors.csv");
  std::set<std::string> found;
  for (auto const& row : rows_of("faults.csv"))
    found.insert(row["sensor"].get<std::string>() + " " + row["fault"].get<std::string>());
  EXPECT_THAT(found, testing::ElementsAre("D0001 dead", "D0002 stuck", "D0003 spike", "D0004 outage", "D0005 negative",
                                          "D0006 level shift"));
  EXPECT_THAT(read("faults.csv"), HasSubstr("D0001,dead,2023-04-11 00:00:00,2023-04-25 00:00:00,336"));

  double year = 0;
  city::detectors const truth(8, 500, 60, 5);
  for (int hour = 135 * 24; hour < 500 * 24; ++hour) year += truth.expected(7, first_day + hour / 24, hour % 24 + 0.5);
  EXPECT_NEAR(rows_of("factors.csv")[7]["aadt"].get<double>() / (year / 365), 1, 0.01);
}

TEST_F(counts_tool, patterns_have_plain_names) {
  simulate("c.csv", 365);
  auto const summary = run("counts patterns c.csv --holidays DE-NW --patterns 5 --out days.csv");
  std::vector<std::string> names;
  for (auto const& row : summary["patterns"]) names.push_back(row["name"]);
  EXPECT_THAT(names, Contains("Sundays and holidays"));
  EXPECT_THAT(names, Contains("Saturdays"));
  EXPECT_EQ(rows_of("days.csv").size(), 365);
}

TEST_F(counts_tool, auto_beats_the_other_methods_with_honest_intervals) {
  simulate("c.parquet", 800);
  auto const scores = run("counts evaluate c.parquet --holidays DE-NW --folds 1 --report r.html")["later_days"];
  for (std::size_t other = 2; other < scores.size(); ++other) EXPECT_LT(scores[0]["wmape"], scores[other]["wmape"]);
  for (std::size_t own = 0; own < 2; ++own) EXPECT_NEAR(scores[own]["coverage"].get<double>(), 80, 7);
}

TEST_F(counts_tool, a_forecast_follows_the_past_and_ignores_the_future) {
  simulate("past.csv", 90, 15);
  simulate("all.csv", 100, 15);
  run("counts fit past.csv --holidays DE-NW --out m");
  auto const forecast = [&](std::string const& recent, std::string const& options) {
    run("counts predict m --from 2023-04-05 --to 2023-04-05 --out f.csv --recent " + recent + options);
    double total = 0;
    for (auto const& row : rows_of("f.csv")) {
      EXPECT_TRUE(row["low"] >= 0 && row["low"] <= row["count"] && row["count"] <= row["high"]);
      total += row["count"].get<double>() + row["high"].get<double>();
    }
    return total;
  };
  auto const midnight = midnight_of(day_from({2023, 4, 5}));
  simulate("today.csv", 100, 15, midnight);
  simulate("later.csv", 100, 15, midnight + 9 * seconds_per_hour);
  simulate("earlier.csv", 100, 15, midnight - 3 * seconds_per_day);
  std::string const as_of = " --as-of 2023-04-05T09:20";
  EXPECT_EQ(forecast("all.csv", ""), forecast("today.csv", ""));
  EXPECT_NE(forecast("all.csv", ""), forecast("earlier.csv", ""));
  EXPECT_EQ(forecast("all.csv", as_of), forecast("later.csv", as_of));
  EXPECT_GT(forecast("today.csv", as_of), 1.2 * forecast("all.csv", as_of));
  EXPECT_EQ(rows_of("f.csv").size(), 7 * 96);
}

TEST_F(counts_tool, every_method_repeats_itself_and_copes_with_one_day) {
  simulate("day.csv", 1);
  simulate("c.csv", 60);
  for (std::string const method : {"auto", "forest", "logistic"}) {
    run("counts fit c.csv --out a --method " + method);
    run("counts fit c.csv --out b --method " + method);
    EXPECT_TRUE(read("a") == read("b")) << method;
    run("counts fit day.csv --out m --report r.html --method " + method);
    run("counts predict m --out f.csv --report r.html");
    for (auto const& row : rows_of("f.csv")) ASSERT_GT(row["high"].get<double>(), 0) << method;
  }
}

TEST_F(counts_tool, weather_moves_the_forecast_and_a_stray_date_is_dropped) {
  std::string counts = "time,sensor,count\n1970-01-02 00:00,A,5\n", weather = "date,rain\n";
  random_stream random(1);
  for (epoch_day day = first_day; day < first_day + 200; ++day) {
    bool const rains = random.uniform() < 0.3;
    weather += date_text(day) + (rains ? ",10\n" : ",0\n");
    for (int hour = 0; hour < 24; ++hour)
      counts += time_text(midnight_of(day) + 3600 * hour) + ",A," +
                std::to_string(random.poisson((100 + 10 * hour) * (rains ? 0.7 : 1))) + "\n";
  }
  write_text("c.csv", counts);
  write_text("w.csv", weather);
  write_text("next.csv", "date,rain\n2023-07-25,0\n2023-07-26,10\n");
  EXPECT_EQ(run("counts fit c.csv --weather w.csv --out m")["first_day"], "2023-01-01");
  run("counts predict m --weather next.csv --from 2023-07-25 --to 2023-07-26 --out f.csv");
  auto const rows = rows_of("f.csv");
  EXPECT_NEAR(rows[36]["count"].get<double>() / rows[12]["count"].get<double>(), 0.7, 0.06);
  EXPECT_THAT(said, testing::Not(testing::HasSubstr("capped")));
  write_text("next.csv", "date,rain\n2023-07-25,0\n2023-07-26,100\n");
  run("counts predict m --weather next.csv --from 2023-07-25 --to 2023-07-26 --out f.csv");
  EXPECT_THAT(said, testing::HasSubstr("'rain' is far from what the model was fitted on"));
}

TEST(counts_measures, match_their_definitions) {
  EXPECT_NEAR(counts::geh(1100, 1000), 3.086, 1e-3);
  EXPECT_TRUE(counts::meets_tag_band(790, 690) && counts::meets_tag_band(1150, 1000) &&
              counts::meets_tag_band(3400, 3000));
  EXPECT_FALSE(counts::meets_tag_band(1151, 1000) || counts::meets_tag_band(3401, 3000));
  for (auto const date : {civil_date{2008, 3, 23}, {2019, 4, 21}, {2024, 3, 31}, {2038, 4, 25}})
    EXPECT_EQ(counts::easter_sunday(date.year), day_from(date));
}

}  // namespace
}  // namespace tripcast
