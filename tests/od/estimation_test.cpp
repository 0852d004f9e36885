#include "commands/demo.h"
#include "od/sampling.h"
#include "od/sensors.h"
#include "od/similarity.h"
#include "workspace.h"

namespace tripcast {
namespace {

class estimation : public workspace {
 protected:
  estimation() { write_inputs(town); }

  void write_inputs(city::simulated_city const& place) {
    io::session files({}, context);
    commands::write_od_inputs(place, ".", ".csv", files);
    io::write_matrix({city::probe(place, 0.05)}, "probe.csv", files);
  }

  // The mean count at 08:00 in the first two zones, from one sensor's counts at that hour on successive working days.
  // A negative count stands for no row. The sensor reports at noon too, so that every day is observed.
  std::pair<float, float> morning(geo::point place, std::vector<float> const& counts,
                                  od::absent_rows absent = od::absent_rows::automatic) {
    od::sensor_counts source{id_pool(std::vector<std::string>{"s"}), {place}, {{}}};
    for (int day = 0; day < std::ssize(counts); ++day) {
      auto const midnight = midnight_of(city::simulated_city::first_day + day);
      source.readings[0].insert(source.readings[0].end(), {{midnight + 12 * 3600, 50}, {midnight + 13 * 3600, 50}});
      if (counts[day] >= 0) source.readings[0].push_back({midnight + 8 * 3600, counts[day]});
    }
    input_log log;
    auto const found =
        od::mean_working_day(source, town.zones(), geo::zone_locator(town.zones()), {.absent = absent}, log);
    return {found.by_zone_and_hour[8], found.by_zone_and_hour[24 + 8]};
  }

  city::simulated_city const town{16, 1};
  std::string const sources =
      " --zones zones.geojson --probe probe.csv --sensors loops.csv --sensors metro_entries.csv";
};

TEST_F(estimation, every_method_learns_and_repeats_its_bytes) {
  for (std::string const method : {"auto", "gravity", "knn", "forest", "lightgbm", "mlp", "cnn"}) {
    auto const fit = std::format("od fit survey.csv{} --method {} --out ", sources, method);
    run(fit + "first");
    run(fit + "second");
    EXPECT_TRUE(read("first") == read("second")) << method;
    run("od predict first" + sources + " --out od.parquet");
    EXPECT_GT(run("od compare od.parquet survey.csv --zones zones.geojson")["r2"], 0.5) << method;
  }
}

TEST_F(estimation, auto_beats_gravity_and_the_baselines_on_both_splits) {
  write_inputs({36, 1});  // so that more than four origins are held out
  auto const summary = run("od evaluate survey.csv" + sources + " --method gravity --method auto --report r.html");
  for (auto const* test : {"held_out_origins", "random_cells"}) {
    EXPECT_EQ(summary[test].size(), 4);  // with the scaled probe and all zeros
    EXPECT_EQ(summary[test][0]["method"], "auto") << summary[test].dump();
    EXPECT_GT(summary[test][0]["test_r2"], 0.8) << test;
  }
}

TEST_F(estimation, neither_unknown_cells_nor_the_order_of_rows_changes_the_model) {
  write_text("unknown.csv", "origin\n3\n");
  auto lines = split(read("survey.csv"), '\n');
  std::reverse(lines.begin() + 1, lines.end());
  write_text("changed.csv", join(lines, "\n") + "\n3,5,8,100000\n");
  run("od fit survey.csv" + sources + " --unknown unknown.csv --out first");
  run("od fit changed.csv" + sources + " --unknown unknown.csv --out second");
  EXPECT_TRUE(read("first") == read("second"));
}

TEST_F(estimation, drawn_cells_weigh_as_much_as_the_known_ones) {
  od::survey truth;
  for (int cell = 0; cell < 40'000; ++cell)
    truth.trips.push_back(cell % 100 == 1 ? 50 : 0), truth.is_known.push_back(cell % 2);
  auto const [cells, weights] = od::draw_cells(truth, {}, 10'000, 0.75F, context);
  double weight = 0, trips = 0;
  for (auto const& [cell, own] : std::views::zip(cells, weights)) {
    ASSERT_EQ(truth.is_known[cell], 1);
    weight += own, trips += own * truth.trips[cell];
  }
  EXPECT_NEAR(weight, 20'000, 600);
  EXPECT_NEAR(trips, 400 * 50, 1);
  EXPECT_GT(std::ranges::count(cells, 1), 3);
}

TEST_F(estimation, totals_are_met_at_both_ends) {
  std::string out = "zone,trips\n", in = out;
  for (int zone = 1; zone <= 16; ++zone)
    out += std::format("{},{}\n", zone, 100 * zone), in += std::format("{},850\n", zone);
  write_text("out.csv", out);
  write_text("in.csv", in);
  run("od fit survey.csv --zones zones.geojson --method gravity --out model");
  std::string const predict =
      "od predict model --zones zones.geojson --origin-totals out.csv --destination-totals in.csv --out od.csv";
  run(predict);
  std::map<std::string, double> leaving, arriving;
  for (auto const& line : split(trimmed(read("od.csv").substr(30)), '\n')) {
    auto const cells = split(line, ',');
    leaving[cells[0]] += std::stod(cells[3]);
    arriving[cells[1]] += std::stod(cells[3]);
  }
  for (int zone = 1; zone <= 16; ++zone) {
    EXPECT_NEAR(leaving[std::to_string(zone)], 100 * zone, 1e-6);
    EXPECT_NEAR(arriving[std::to_string(zone)], 850, 1e-6);
  }
  write_text("in.csv", in.replace(in.find("850"), 3, "999"));
  expect_refusal(predict, 3, "add up to");
}

TEST_F(estimation, a_model_refuses_other_sources) {
  run("od fit survey.csv" + sources + " --method gravity --out model");
  std::string const predict = "od predict model --out od.csv --zones zones.geojson --probe probe.csv";
  expect_refusal(predict, 3, "fitted with 2 --sensors");
  expect_refusal(predict + " --sensors metro_entries.csv --sensors loops.csv", 3, "order of the fit");
  write_text("model", read("model").substr(0, 900));
  expect_refusal(predict, 3, "cut off");
}

TEST_F(estimation, zones_that_are_not_listed_are_counted_or_explained) {
  write_text("m.csv", "origin,destination,trips\n1,2,5\n1,99,5\n");
  EXPECT_EQ(
      run("od convert m.csv --zones zones.geojson --out o.csv")["inputs"][1]["dropped"]["zone not in the zones file"],
      1);
  write_text("m.csv", "origin,destination,trips\n01,2,5\n");
  expect_refusal("od convert m.csv --zones zones.geojson --out o.csv", 3, "leading zeros");
}

TEST_F(estimation, an_absent_hour_is_an_outage_for_a_loop_and_zero_for_events) {
  auto const place = town.zones().centres[0];
  EXPECT_FLOAT_EQ(morning(place, {400, -1, 600, -1}).first, 500);
  EXPECT_FLOAT_EQ(morning(place, {1, 1, -1, 1}).first, 0.75);
  EXPECT_FLOAT_EQ(morning(place, {1, 1, -1, 1}, od::absent_rows::outage).first, 1);
}

TEST_F(estimation, a_sensor_on_a_boundary_is_split_by_population) {
  auto const& ring = town.zones().shapes[0][0][0];
  auto const& people = town.zones().attributes.at("population");
  auto const [west, east] = morning({(ring[1].lat + ring[2].lat) / 2, (ring[1].lon + ring[2].lon) / 2}, {100});
  EXPECT_NEAR(west, 100 * people[0] / (people[0] + people[1]), 1e-3);
  EXPECT_NEAR(west + east, 100, 1e-3);
}

TEST_F(estimation, nlod_agrees_with_the_full_edit_distance) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    random_stream random(seed);
    std::array<trip_matrix, 2> rows;
    for (auto& row : rows) {
      for (id_index to = 0; to < 16; ++to)
        row.cells.push_back({0, to, 0, random.uniform() < 0.3 ? 0 : random.uniform()});
    }
    auto a = rows[0].cells, b = rows[1].cells;
    for (auto* row : {&a, &b}) std::ranges::stable_sort(*row, std::greater{}, &trip_matrix::cell::trips);
    std::array<std::array<double, 17>, 17> cost{};
    for (std::size_t i = 0; i < 16; ++i)
      cost[i + 1][0] = cost[i][0] + a[i].trips, cost[0][i + 1] = cost[0][i] + b[i].trips;
    for (std::size_t i = 0; i < 16; ++i) {
      for (std::size_t j = 0; j < 16; ++j) {
        double const change =
            a[i].destination == b[j].destination ? std::abs(a[i].trips - b[j].trips) : a[i].trips + b[j].trips;
        cost[i + 1][j + 1] = std::min({cost[i][j] + change, cost[i][j + 1] + a[i].trips, cost[i + 1][j] + b[j].trips});
      }
    }
    for (auto& row : rows) row.tidy();
    EXPECT_NEAR(od::nlod(rows[0], rows[1], town.zones().file_order), cost[16][16] / (rows[0].total() + rows[1].total()),
                1e-12);
  }
}

}  // namespace
}  // namespace tripcast
