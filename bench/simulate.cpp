// Writes the benchmarks' simulated inputs.
//   tripcast_simulate od FOLDER ZONES       a survey, a probe and four sensor sources
//   tripcast_simulate gps FOLDER PHONES     three days of fixes, shuffled across 64 files
//   tripcast_simulate counts FOLDER SENSORS two years of quarter-hourly counts
//   tripcast_simulate metro FOLDER DAYS     quarter-hourly flows of 301 stations
//   tripcast_simulate taps FOLDER CARDS     twenty days of taps
//   tripcast_simulate buses FOLDER ROUTES [DAYS]  positions of ten buses a route, for thirty days by default

#include <format>
#include <iostream>

#include "city/detectors.h"
#include "city/metro_system.h"
#include "city/phones.h"
#include "commands/demo.h"
#include "core/files.h"
#include "core/partitions.h"
#include "io/table_writer.h"

namespace tripcast {
namespace {

void write_gps(city::simulated_city const& city, std::size_t phone_count, std::filesystem::path const& folder,
               io::session& files) {
  constexpr std::size_t file_count = 64;
  write_text(folder / "zones.geojson", to_text(city::zones_as_geojson(city.zones())));
  city::phones const phones(city, 3);
  partitions<city::phone_fix> by_file(files.context);
  random_stream random(1);
  for (id_index device = 0; device < phone_count; ++device) {
    std::vector<city::phone_fix> fixes;
    std::vector<city::phone_trip> trips;
    phones.simulate(device, fixes, trips);
    for (auto const& fix : fixes) by_file.add(random.below(file_count), fix);
  }
  for (std::size_t file = 0; file < file_count; ++file) {
    auto fixes = by_file.take(file);
    random.shuffle(fixes);
    table_stream rows(city::fix_columns(), 1, [&](table& batch, std::size_t) { city::add_fixes(batch, fixes); });
    io::write_table(rows, folder / std::format("gps_{:02}.parquet", file), files);
  }
}

void simulate(std::string const& kind, std::filesystem::path const& folder, std::size_t size, int days) {
  run_context context;
  context.memory_bytes *= 8;
  io::session files({}, context);
  auto const write = [&](table_stream rows, char const* name) { io::write_table(rows, folder / name, files); };
  city::metro_system const metro(10, 15, 0);
  if (kind == "counts") return write(city::detectors(size, 730, 15, 0).counts(), "counts.parquet");
  if (kind == "metro") return write(metro.flows(static_cast<int>(size), 15), "flows.parquet");
  if (kind == "buses") return commands::write_bus_inputs({size, 0}, days, folder, ".parquet", files);
  if (kind == "taps") {
    write(metro.stations(), "stations.csv");
    return write(metro.taps(size, 20), "taps.parquet");
  }
  city::simulated_city const city(kind == "od" ? size : 699, 0);
  if (kind == "gps") {
    write_gps(city, size, folder, files);
    return;
  }
  commands::write_od_inputs(city, folder, ".parquet", files);
  io::write_matrix({city::probe(city, 0.03)}, folder / "probe.parquet", files);
}

}  // namespace
}  // namespace tripcast

int main(int count, char** words) try {
  if (count < 4) throw std::invalid_argument("usage: tripcast_simulate KIND FOLDER SIZE [DAYS]");
  tripcast::simulate(words[1], words[2], std::stoul(words[3]), count > 4 ? std::stoi(words[4]) : 30);
  return 0;
} catch (std::exception const& failure) {
  std::cerr << failure.what() << '\n';
  return 2;
}
