#include "commands/od/pages.h"

#include <algorithm>
#include <format>
#include <numeric>

#include "core/random.h"
#include "core/text.h"
#include "report/maps.h"

namespace tripcast::commands {
namespace {

using profiles = std::vector<od::matrix_profile>;

std::vector<bool> chosen_centre(std::string const& words, geo::zones const& city) {
  std::vector<bool> is_centre(city.size());
  auto const equals = words.find('=');
  for (auto const& wanted : split(words.substr(equals + 1), ',')) {
    auto const& values = equals == std::string::npos ? city.ids.names() : geo::property(city, words.substr(0, equals));
    if (std::ranges::count(values, wanted) == 0)
      throw call_error("no zone fits " + in_quotes(wanted) + " of --centre", "Give zone ids, or PROPERTY=VALUE.");
    for (id_index zone = 0; zone < city.size(); ++zone) is_centre[zone] = is_centre[zone] || values[zone] == wanted;
  }
  return is_centre;
}

std::vector<double> per_cent(std::vector<double> values) {
  double const total = std::reduce(values.begin(), values.end());
  for (auto& value : values) value *= total > 0 ? 100 / total : 0;
  return values;
}

std::vector<report::series> series_of(profiles const& all, std::vector<double> od::matrix_profile::* part) {
  std::vector<report::series> list;
  for (auto const& one : all) list.push_back({one.name, one.*part});
  return list;
}

void add_hours(report::page& page, profiles const& all, od::city_data const* sources, std::size_t centre_zones) {
  auto const hours = hours_of_day();
  report::axes const trips{"hour of the day", "trips in the hour"};
  page.add("Trips by hour", "By the hour in which they start.",
           report::lines(trips, hours, series_of(all, &od::matrix_profile::by_hour)));
  if (sources != nullptr && sources->probes.size() + sources->sensors.size() > 0) {
    std::vector<report::series> shares{{all[0].name, per_cent(all[0].by_hour)}};
    for (auto const* list : {&sources->probes, &sources->sensors}) {
      for (auto const& [name, data] : *list) {
        std::vector<double> sums(hours.size());
        for (std::size_t i = 0; i < data.size(); ++i) sums[i % sums.size()] += data[i];
        shares.push_back({name, per_cent(sums)});
      }
    }
    page.add("Each source by hour", "A source that peaks at other hours sees other travellers.",
             report::lines({trips.x, "% of the day's total"}, hours, shares));
  }
  auto const centre = std::format("The centre is the {} outlined on the map.", counted(centre_zones, "zone"));
  page.add("Trips to the centre", centre, report::lines(trips, hours, series_of(all, &od::matrix_profile::to_centre)));
  page.add("Trips from the centre", centre,
           report::lines(trips, hours, series_of(all, &od::matrix_profile::from_centre)));
}

void add_scatter(report::page& page, named_matrix const& truth, named_matrix const& estimate) {
  constexpr std::size_t most_points = 4000;
  std::vector<double> x, y;
  std::size_t pairs = 0;
  random_stream random(0);
  for (id_index origin = 0; origin < truth.rows.zones.size(); ++origin) {
    std::map<id_index, std::array<double, 2>> sums;
    for (std::size_t side = 0; side < 2; ++side) {
      std::vector<trip_matrix::cell> cells;
      (side == 0 ? truth : estimate).rows.add_cells(origin, cells);
      for (auto const& cell : cells) sums[cell.destination].at(side) += cell.trips;
    }
    for (auto const& [destination, both] : sums) {
      auto const slot = ++pairs <= most_points ? pairs - 1 : random.below(pairs);  // a reservoir sample
      if (slot >= most_points) continue;
      x.resize(std::max(x.size(), slot + 1));
      y.resize(x.size());
      x[slot] = both[0];
      y[slot] = both[1];
    }
  }
  auto const sampled =
      pairs > most_points ? std::format(" A random {} of {}.", readable(most_points), counted(pairs, "pair")) : "";
  page.add("Estimate against truth",
           "A point is a pair of zones over the whole period; zeros lie on the edges." + sampled,
           report::scatter({truth.name + " (trips)", estimate.name + " (trips)"}, x, y));
}

void add_heat_maps(report::page& page, std::span<od::matrix_profile const> shown, geo::zones const& city) {
  auto const block = shown[0].block_zones;
  std::vector<std::string> labels;
  for (std::size_t i = 0; i < city.size(); i += block)
    labels.push_back(city.ids[city.file_order[i]] + (block > 1 ? " and after" : ""));
  std::vector<report::grid> grids;
  for (auto const& one : shown) grids.push_back({one.name, one.blocks});
  page.add("The matrix",
           std::format("Zones in the order of their file{}.", block > 1 ? std::format(", {} to a row", block) : ""),
           report::heat_maps({"destination", "origin"}, "trips", labels, grids));
}

}  // namespace

std::vector<double> hours_of_day() {
  std::vector<double> hours(24);
  std::iota(hours.begin(), hours.end(), 0);
  return hours;
}

matrix_rows masked_rows(od::values const& trips, std::vector<std::uint8_t> const& mask, od::city_data const& city) {
  auto const add_cells = [&trips, &mask, cells = city.cells](id_index origin, std::vector<trip_matrix::cell>& found) {
    auto cell = cells->first_pair(origin) * cells->hours();
    for (auto const destination : cells->destinations(origin)) {
      for (int hour = 0; hour < static_cast<int>(cells->hours()); ++hour, ++cell) {
        if (trips[cell] > 0 && (mask.empty() || mask[cell] != 0))
          found.push_back({origin, destination, hour, trips[cell]});
      }
    }
  };
  return {city.zones->ids, city.cells->hours() > 1, add_cells};
}

void add_matrix_sections(report::page& page, named_matrix const& mapped, std::vector<named_matrix> const& compared,
                         geo::zones const& city, od::city_data const* sources, arguments const& args) {
  auto frame = od::frame_for(mapped.rows, city);
  if (args.has("centre")) frame.is_centre = chosen_centre(args.text("centre"), city);
  auto const whole = od::profile_of(mapped.name, mapped.rows, city, frame);
  page.add("Trips out of and into each zone", "From the " + mapped.name + ". Drag to move the map, and scroll to zoom.",
           report::zone_map(city, "trips", {{"trips out", whole.leaving}, {"trips in", whole.arriving}},
                            whole.hours > 1 ? frame.is_centre : std::vector<bool>{}));
  page.add("The strongest flows",
           std::format("The {} busiest pairs of zones in the {}.", whole.strongest.size(), mapped.name),
           report::flow_map(city, "trips", whole.strongest));

  profiles all;
  for (auto const& one : compared) all.push_back(od::profile_of(one.name, one.rows, city, frame));
  if (all.empty()) all.push_back(whole);
  if (all.size() > 1) add_scatter(page, compared[0], compared[1]);
  std::vector<double> km(whole.by_length.size());
  for (std::size_t i = 0; i < km.size(); ++i) km[i] = (static_cast<double>(i) + 0.5) * frame.length_step_km;
  auto lengths = series_of(all, &od::matrix_profile::by_length);
  for (auto& one : lengths) one.values = per_cent(one.values);
  page.add("Trip lengths",
           std::format("Between zone centres, in steps of {} km. The last step takes all longer trips.",
                       frame.length_step_km),
           report::lines({"distance (km)", "% of trips"}, km, lengths));
  if (whole.hours > 1) add_hours(page, all, sources, std::ranges::count(frame.is_centre, true));
  add_heat_maps(page, std::span(all).first(std::min<std::size_t>(2, all.size())), city);
}

}  // namespace tripcast::commands
