#include <algorithm>
#include <cmath>
#include <format>

#include "commands/od/inputs.h"
#include "core/text.h"
#include "io/table_reader.h"

namespace tripcast::commands {
namespace {

std::vector<double> read_total_table(std::string const& path, geo::zones const& city, call const& job) {
  id_pool named;
  io::table_reader rows(
      {path},
      {{"zone", io::value_kind::id, {"zone_id", "taz", "origin", "destination", "id"}, &named}, io::trips_role()},
      job.files);
  std::vector<double> given;
  while (rows.next()) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      io::require_valid_trips(rows.numbers(1)[i], [&] { return rows.place_of(i); });
      if (rows.ids(0)[i] < given.size()) {
        throw input_error(rows.place_of(i), "the zone " + in_quotes(named[rows.ids(0)[i]]) + " has a second total",
                          "Give one total for the whole period.");
      }
      given.push_back(rows.numbers(1)[i]);
    }
  }
  std::vector totals(city.size(), no_number);
  auto const zone = io::zone_positions(named, city.ids, path);
  for (id_index i = 0; i < given.size(); ++i) {
    if (zone[i] == no_id) rows.log().drop("zone not in the zones file", 1, in_quotes(named[i]));
    if (zone[i] != no_id) totals[zone[i]] = given[i];
  }
  rows.finish();
  if (auto const free = std::ranges::count_if(totals, [](double total) { return std::isnan(total); }); free > 0) {
    job.context.warn(std::format("{} has no total for {}, whose trips the model decides", path, counted(free, "zone")));
  }
  return totals;
}

}  // namespace

od::zone_totals read_totals(geo::zones const& city, call const& job) {
  od::zone_totals totals;
  if (job.args.has("origin-totals")) totals.origins = read_total_table(job.args.text("origin-totals"), city, job);
  if (job.args.has("destination-totals"))
    totals.destinations = read_total_table(job.args.text("destination-totals"), city, job);
  return totals;
}

}  // namespace tripcast::commands
