#include "city/phones.h"
#include "io/table_writer.h"
#include "io/time_text.h"
#include "workspace.h"

namespace tripcast {
namespace {

class trips : public workspace {
 protected:
  trips() { write_text("zones.csv", "zone,lat,lon\nwest,50,8\neast,50,8.02\n"); }

  void write_fixes(std::span<city::phone_fix const> fixes, std::string const& path) {
    io::session files({}, context);
    table_stream rows(city::fix_columns(), 1, [&](table& batch, std::size_t) { city::add_fixes(batch, fixes); });
    io::write_table(rows, path, files);
  }
};

TEST_F(trips, simulated_phones_give_their_true_trips_in_any_order_and_any_memory) {
  city::simulated_city const town(36, 2);
  write_text("zones.geojson", to_text(city::zones_as_geojson(town.zones())));
  city::phones const phones(town, 3);
  std::vector<city::phone_fix> fixes;
  std::vector<std::vector<city::phone_trip>> truth(150);
  double real = 0, found = 0, hits = 0;
  for (id_index device = 0; device < truth.size(); ++device) {
    phones.simulate(device, fixes, truth[device]);
    real += static_cast<double>(truth[device].size());
  }
  write_fixes(fixes, "gps.csv");
  run("od trips gps.csv --zones zones.geojson --out trips.csv");
  auto const lines = split(trimmed(read("trips.csv")), '\n');
  for (auto const& line : std::span(lines).subspan(1)) {
    auto const cells = split(line, ',');
    ++found;
    hits += static_cast<double>(std::erase_if(truth[std::stoi(cells[0])], [&](city::phone_trip const& trip) {
      return std::abs(io::parse_time(cells[1])->seconds - trip.start) <= 120 &&
             std::abs(io::parse_time(cells[2])->seconds - trip.end) <= 120 &&
             cells[7] == town.zones().ids[trip.origin] && cells[8] == town.zones().ids[trip.destination];
    }));
  }
  std::cout << "precision " << hits / found << ", recall " << hits / real << '\n';
  EXPECT_GE(hits / found, 0.95);
  EXPECT_GE(hits / real, 0.95);

  random_stream(1).shuffle(fixes);
  write_fixes(std::span(fixes).first(fixes.size() / 2), "part1.parquet");
  write_fixes(std::span(fixes).subspan(fixes.size() / 2), "part2.parquet");
  run("od trips part*.parquet --zones zones.geojson --memory 1 --threads 1 --out again.csv");
  EXPECT_TRUE(read("again.csv") == read("trips.csv"));
}

TEST_F(trips, a_gap_in_one_place_is_a_stay_and_devices_are_never_joined) {
  write_text("gps.csv", R"(device,time,lat,lon
a,2024-05-06 01:00,50,8
a,2024-05-06 08:00,50,8
a,2024-05-06 08:00,50,8
a,2024-05-06 08:01,0,0
a,2024-05-06 08:02,50,8.01
a,2024-05-06 08:03,51,8.01
a,2024-05-06 08:04,50,8.02
a,2024-05-06 17:00,50,8.02
b,2024-05-06 17:05,50,8
)");
  EXPECT_EQ(run("od trips gps.csv --zones zones.csv --out trips.csv")["inputs"][1]["dropped"],
            json::parse(R"({"impossible jump":1,"position 0/0":1,"repeated fix":1})"));
  EXPECT_EQ(read("trips.csv"),
            "device,start,end,o_lat,o_lon,d_lat,d_lon,origin,destination\n"
            "a,2024-05-06 08:00:00,2024-05-06 08:04:00,50,8,50,8.02,west,east\n");
}

TEST_F(trips, a_headerless_cab_file_is_cut_at_its_flag) {
  write_text("cab7.txt", "50 8.02 0 1714982640\n50 8.01 1 1714982520\n50 8 1 1714982400\n50 8 0 1714982340\n");
  run("od trips cab7.txt --device-per-file --column lat=1 --column lon=2 --column occupied=3 --column time=4 --zones "
      "zones.csv --out trips.csv --report r.html");
  EXPECT_THAT(read("trips.csv"),
              testing::EndsWith("cab7,2024-05-06T08:00:00Z,2024-05-06T08:04:00Z,50,8,50,8.02,west,east\n"));
  EXPECT_THAT(read("r.html"), testing::HasSubstr(R"("flows":[])"));
  expect_refusal("od matrix trips.csv --out od.csv", 3, "--timezone");
  run("od matrix trips.csv --timezone Europe/Berlin --out od.csv");
  EXPECT_EQ(read("od.csv"), "origin,destination,hour,trips\nwest,east,10,1\n");
}

TEST_F(trips, the_mean_leaves_out_holidays_missing_days_and_stray_dates) {
  std::string rows =
      "device,start,origin,destination\nx,2009-01-01 08:00,a,b\nx,2024-05-06 09:00,b,a\nx,2024-05-10 09:00,b,a\n";
  for (auto const* day : {"06", "09", "10", "11"}) {  // Monday, Ascension Day, Friday, Saturday
    for (int device = 0; device < 60; ++device) rows += std::format("{},2024-05-{} 08:30,a,b\n", device, day);
  }
  write_text("trips.csv", rows + "x,2009-01-02 08:00,a,b\n");
  std::string const matrix = "od matrix trips.csv --days weekdays --holidays DE-NW --out od.csv";
  EXPECT_EQ(run(matrix)["days"], 2);
  EXPECT_EQ(read("od.csv"), "origin,destination,hour,trips\na,b,8,60\nb,a,9,1\n");
  EXPECT_EQ(run(matrix + " --min-devices 2")["suppressed_trips"], 2);
  EXPECT_EQ(read("od.csv"), "origin,destination,hour,trips\na,b,8,60\n");
}

}  // namespace
}  // namespace tripcast
