#include <format>

#include "city/bus_system.h"
#include "commands/demo.h"
#include "io/gtfs.h"
#include "io/time_text.h"
#include "workspace.h"

namespace tripcast {
namespace {

using testing::HasSubstr;

// A square of 1 km a side: a (0, 0), b (0, 1), c (1, 1), d (1, 0). The trip goes round it from a to a, over midnight.
class matching : public workspace {
 protected:
  matching() {
    std::string stops = "stop_id,stop_lat,stop_lon\n";
    for (int i = 0; i < 4; ++i) stops += std::format("{},{}\n", static_cast<char>('a' + i), at(1000 * i));
    write_feed(stops, "route_id,service_id,trip_id\nR,S,round\n",
               "trip_id,stop_id,stop_sequence,arrival_time\nround,a,1,23:56:00\nround,b,3,\nround,c,4,\nround,d,7,"
               "\nround,a,9,24:04:00\n");
  }

  static std::string at(double metres, double aside = 0) {
    double const east = std::clamp(std::min(metres - 1000, 4000 - metres), 0.0, 1000.0),
                 north = std::clamp(std::min(metres, 3000 - metres), 0.0, 1000.0);
    auto const place = geo::local_plane({50, 8}).at(east + aside, north);
    return std::format("{:.7f},{:.7f}", place.lat, place.lon);
  }

  // Waits at a for two minutes, and then goes round at 10 m/s.
  static std::string lap(std::string const& leaves, std::string const& trip, std::string const& vehicle = "v",
                         int seconds = 420) {
    std::string rows;
    for (int second = -120; second <= seconds; second += 20) {
      rows += std::format("{},{},{},{}\n", io::parse_time(leaves)->seconds + second, vehicle, trip,
                          at(std::clamp(10 * second, 0, 4000)));
    }
    return rows;
  }

  json match(std::string const& rows) {
    write_text("p.csv", "timestamp,vehicle_id,trip_id,lat,lon\n" + rows);
    summary = run("eta arrivals p.csv --gtfs feed --out a.csv --report r.html");
    return rows_of("a.csv");
  }

  json summary;
};

TEST_F(matching, a_loop_past_midnight_with_blank_times) {
  auto const rows = match(lap("2025-03-03T22:56:00Z", "round"));
  ASSERT_EQ(rows.size(), 5);
  EXPECT_EQ(rows[0]["departure"], "2025-03-03T22:56:03Z");
  EXPECT_EQ(rows[1]["scheduled_arrival"], "2025-03-03T22:58:00Z");
  EXPECT_EQ(rows[1]["arrival"], "2025-03-03T22:57:37Z");
  EXPECT_EQ(rows[1]["known_at"], "2025-03-03T22:57:40Z");
  EXPECT_EQ(rows[4]["arrival"], "2025-03-03T23:02:37Z");
  EXPECT_EQ(rows[4]["service_date"], "2025-03-03");
}

TEST_F(matching, wild_fixes_a_parked_bus_and_a_second_vehicle_change_nothing) {
  auto const clean = match(lap("2025-03-03T22:56:00Z", "round"));
  auto const when = io::parse_time("2025-03-03T22:56:50Z")->seconds;
  auto const dirt = std::format("{},v,round,{}\n{},v,round,{}\n{},parked,round,51,9\n{},v,unknown,50,8\n", when,
                                at(2900), when + 20, at(500, 500), when, when + 1);
  EXPECT_EQ(match(dirt + lap("2025-03-03T22:58:00Z", "round", "w", 120) + lap("2025-03-03T22:56:00Z", "round")), clean);
  EXPECT_EQ(summary["inputs"][0]["dropped"],
            json::parse(R"({"jump along the route": 1, "off the route": 2, "trip not in the feed": 1})"));
}

TEST_F(matching, what_is_known_never_depends_on_later_reports) {
  auto const whole = match(lap("2025-03-03T22:56:00Z", "round")),
             begun = match(lap("2025-03-03T22:56:00Z", "round", "v", 200));
  for (std::size_t i = 0; i < 3; ++i) EXPECT_EQ(begun[i]["known_at"], whole[i]["known_at"]);
  EXPECT_TRUE(begun[3]["arrival"].is_null());
}

TEST_F(matching, a_vehicle_with_no_trip_id_is_assigned) {
  auto const rows = match(lap("2025-03-03T22:57:00Z", ""));
  EXPECT_EQ(rows[2]["trip_id"], "round");
  EXPECT_EQ(rows[2]["arrival"], "2025-03-03T23:00:17Z");
}

TEST_F(matching, runs_of_a_frequency_are_told_apart_on_the_day_that_the_clocks_change) {
  write_text("feed/frequencies.txt",
             "trip_id,start_time,end_time,headway_secs,exact_times\nround,08:00:00,10:00:00,900,1\n");
  auto const rows = match(lap("2024-03-31T06:01:00Z", "round") + lap("2024-03-31T06:16:00Z", "round"));
  ASSERT_EQ(rows.size(), 10);
  EXPECT_EQ(rows[0]["start_time"], "08:00:00");
  EXPECT_EQ(rows[5]["start_time"], "08:15:00");
  EXPECT_EQ(rows[5]["scheduled_arrival"], "2024-03-31T06:15:00Z");
  local_clock berlin("Europe/Berlin");
  EXPECT_EQ(geo::origin_of(day_from({2024, 10, 27}), berlin), 1729983600);
}

TEST_F(matching, snapshots_give_the_same_as_a_table) {
  auto const table = match(lap("2025-03-03T22:56:00Z", "round"));
  auto const field = [](int number, std::string const& bytes) {
    return std::string{static_cast<char>(8 * number + 2), static_cast<char>(bytes.size())} + bytes;
  };
  std::filesystem::create_directory("pb");
  for (auto const& row : rows_of("p.csv")) {
    std::string time = "\x18", place;
    for (auto rest = row["timestamp"].get<std::uint64_t>(); rest > 0; rest >>= 7)
      time += static_cast<char>((rest & 127) | (rest > 127 ? 128 : 0));
    for (auto const& [tag, name] : {std::pair{'\x0d', "lat"}, {'\x15', "lon"}}) {
      auto const bytes = std::bit_cast<std::array<char, 4>>(row[name].get<float>());
      (place += tag).append(bytes.data(), 4);
    }
    write_text("pb/" + row["timestamp"].dump() + ".pb",
               field(1, field(1, "2.0") + time) +
                   field(2, field(1, "v") + field(4, field(1, field(1, "round")) + field(2, place))));
  }
  write_text("pb/cut.pb", "\x0a\x20short");
  run("eta arrivals pb --gtfs feed --out a.csv");
  EXPECT_EQ(rows_of("a.csv"), table);
  EXPECT_THAT(said, HasSubstr("not a GTFS-Realtime message: 1"));
}

TEST_F(matching, simulated_passages_are_found_within_seconds) {
  city::bus_system const buses(1, 3);
  io::session files({}, context);
  commands::write_bus_inputs(buses, 1, ".", ".csv", files);
  run("eta arrivals positions.csv --gtfs gtfs --out a.csv");
  double close = 0;
  for (auto const& row : rows_of("a.csv")) {
    if (row["arrival"].is_null()) continue;
    double const truth = buses.arrivals(0, std::stoi(row["trip_id"].get<std::string>().substr(3)),
                                        0)[row["stop_sequence"].get<int>() - 1];
    close += std::abs(second_of_day(io::parse_time(row["arrival"].get<std::string>())->seconds) + seconds_per_hour -
                      truth) < 20
                 ? 1
                 : 0;
  }
  EXPECT_GT(close / (city::bus_system::trips * (city::bus_system::stops - 1)), 0.97);
}

}  // namespace
}  // namespace tripcast
