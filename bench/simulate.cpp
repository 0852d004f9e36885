// Writes the benchmarks' simulated inputs.
//   tripcast_simulate od FOLDER ZONES       a survey, a probe and four sensor sources
//   tripcast_simulate gps FOLDER PHONES     three days of fixes, shuffled across 64 files
//   tripcast_simulate counts FOLDER SENSORS two years of quarter-hourly counts
//   tripcast_simulate metro FOLDER DAYS [LINES STOPS]  quarter-hourly flows and links, by default of 301 stations
//   tripcast_simulate taps FOLDER CARDS     twenty days of taps
//   tripcast_simulate buses FOLDER ROUTES [DAYS]  positions of ten buses a route, for thirty days by default
//   tripcast_simulate survey FOLDER PEOPLE   ten choices of route each
//   tripcast_simulate roads FOLDER ZONES     a TNTP network of 22 links a zone, and its trips

#include <format>
#include <iostream>

#include "city/detectors.h"
#include "city/metro_system.h"
#include "city/phones.h"
#include "city/road_system.h"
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

// TNTP numbers the zones first, so the nodes are shuffled.
void write_roads(std::size_t zones, std::filesystem::path const& folder, io::session& files) {
  auto const grid =
      city::road_grid(static_cast<std::size_t>(std::sqrt(5.6 * static_cast<double>(zones))) + 1, 500, {50, 8}, 0);
  auto const shares = random_folds(grid.nodes.size(), 1000, random_stream(1));
  std::vector order(std::from_range, std::views::iota(0UZ, grid.nodes.size()));
  std::ranges::stable_sort(order, {}, [&](std::size_t node) { return shares[node]; });
  std::ranges::sort(std::span(order).first(zones)), std::ranges::sort(std::span(order).subspan(zones));
  auto renumbered = grid;
  std::vector<std::size_t> numbers(order.size());
  for (std::size_t i = 0; i < order.size(); ++i) numbers[order[i]] = i + 1, renumbered.nodes[i] = grid.nodes[order[i]];
  auto links = grid.links;
  std::ranges::stable_sort(links, {}, [&](auto const& link) { return numbers[link.from]; });
  auto text = std::format(
      "<NUMBER OF ZONES> {}\n<NUMBER OF NODES> {}\n<FIRST THRU NODE> 1\n<NUMBER OF LINKS> {}\n<END OF METADATA>\n",
      zones, order.size(), links.size());
  for (auto const& link : links)
    text += std::format("{} {} {} {} {:.5f} 0.15 4 0 0 1 ;\n", numbers[link.from], numbers[link.to], link.capacity,
                        link.length, link.free_time);
  write_text(folder / "net.tntp", text);
  auto const demand =
      std::make_shared<trip_matrix const>(city::grid_demand(renumbered, zones, 500.0 * static_cast<double>(zones), 0));
  io::write_matrix({rows_of(demand)}, folder / "trips.tntp", files);
}

void simulate(std::string const& kind, std::filesystem::path const& folder, std::span<std::size_t const> sizes) {
  auto const size_or = [&](std::size_t i, std::size_t usual) { return i < sizes.size() ? sizes[i] : usual; };
  std::size_t const size = sizes[0];
  run_context context;
  context.memory_bytes *= 8;
  io::session files({}, context);
  auto const write = [&](table_stream rows, char const* name) { io::write_table(rows, folder / name, files); };
  city::metro_system const metro(size_or(1, 10), size_or(2, 15), 0);
  if (kind == "counts") return write(city::detectors(size, 730, 15, 0).counts(), "counts.parquet");

  if (kind == "buses")
    return commands::write_bus_inputs({size, 0}, static_cast<int>(size_or(1, 30)), folder, ".parquet", files);
  if (kind == "survey") return write(city::route_survey(size, 10, 0), "choices.parquet");
  if (kind == "roads") return write_roads(size, folder, files);
  if (kind == "taps" || kind == "metro") write(metro.stations(), "stations.csv");
  if (kind == "taps") return write(metro.taps(size, 20), "taps.parquet");
  if (kind == "metro") {
    write(metro.links(), "links.csv");
    write(metro.ring_links(), "ring.csv");
    return write(metro.flows(static_cast<int>(size), 15), "flows.parquet");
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
  if (count < 4) throw std::invalid_argument("usage: tripcast_simulate KIND FOLDER SIZE...");
  std::vector<std::size_t> sizes;
  sizes.reserve(count);
  for (int i = 3; i < count; ++i) sizes.push_back(std::stoul(words[i]));
  tripcast::simulate(words[1], words[2], sizes);
  return 0;
} catch (std::exception const& failure) {
  std::cerr << failure.what() << '\n';
  return 2;
}
