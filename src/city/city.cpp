#include "city/city.h"

#include <cmath>

namespace tripcast::city {
namespace {

constexpr double zone_metres = 1100, trips_per_resident = 1.8;

enum purpose : std::uint64_t { corners, characters, pair_quirks, survey_draws, probe_draws, sensors };

using day_shape = std::array<double, 24>;

day_shape peak_at(double hour, double width) {
  day_shape shape{};
  for (std::size_t h = 0; h < shape.size(); ++h)
    shape.at(h) = std::exp(-std::pow((static_cast<double>(h) - hour) / width, 2) / 2) / width + 0.004;
  return shape;
}

matrix_rows sample(simulated_city const& city, purpose draws, std::function<double(id_index)> const& share_of,
                   bool is_scaled_up) {
  auto const add_cells = [&city, draws, share_of, is_scaled_up](id_index from, std::vector<trip_matrix::cell>& cells) {
    auto random = city.random(draws).branch(from);
    double const share = share_of(from);
    for (id_index to = 0; to < city.zones().size(); ++to) {
      auto const trips = city.trips(from, to);
      for (int hour = 0; hour < hours_per_day; ++hour) {
        double const seen = random.poisson(share * trips.at(hour));
        if (seen > 0) cells.push_back({from, to, hour, is_scaled_up ? std::round(seen / share) : seen});
      }
    }
  };
  return {city.zones().ids, true, add_cells};
}

}  // namespace

simulated_city::simulated_city(std::size_t zone_count, std::uint64_t seed)
    : random_(seed), out_(zone_count), in_(zone_count) {
  auto const side = static_cast<std::size_t>(std::ceil(std::sqrt(zone_count)));
  for (std::size_t zone = 0; zone < zone_count; ++zone) add_zone(zone % side, zone / side, side);
  double total = 0, residents = 0;
  for (id_index from = 0; from < zone_count; ++from) {
    residents += characters_[from].homes;
    for (id_index to = 0; to < zone_count; ++to) {
      auto const day = trips(from, to);
      for (std::size_t h = 0; h < day.size(); ++h) out_[from][h] += day[h], in_[to][h] += day[h], total += day[h];
    }
  }
  scale_ = trips_per_resident * residents / total;
}

void simulated_city::add_zone(std::size_t column, std::size_t row, std::size_t side) {
  geo::local_plane const plane(middle);
  auto const corner = [&](std::size_t x, std::size_t y) {
    auto random = random_.branch(corners).branch(x << 20 | y);
    auto const offset = [&](std::size_t at) {
      return (static_cast<double>(at) - static_cast<double>(side) / 2 + random.uniform(-0.2, 0.2)) * zone_metres;
    };
    double const east = offset(x);
    auto const place = plane.at(east, offset(y));
    return geo::point{std::round(place.lat * 1e6) / 1e6, std::round(place.lon * 1e6) / 1e6};
  };
  geo::ring const ring{corner(column, row), corner(column + 1, row), corner(column + 1, row + 1),
                       corner(column, row + 1), corner(column, row)};
  geo::point centre{0, 0};
  for (auto const point : std::span(ring).first(4)) centre = {centre.lat + point.lat / 4, centre.lon + point.lon / 4};
  zones_.file_order.push_back(zones_.ids.add(std::to_string(zones_.size() + 1)));
  zones_.centres.push_back(centre);
  zones_.shapes.push_back({{ring}});

  auto random = random_.branch(characters).branch(zones_.size());
  auto const spread = [&](double deviation) { return std::exp(deviation * random.normal()); };
  double const outward = geo::metres_between(centre, middle) / (zone_metres * static_cast<double>(side) / 2);
  character const own{std::round(9000 * (0.4 + outward) * std::exp(-outward) * spread(0.5)),
                      std::round(14000 * std::exp(-3 * outward) * spread(0.7)),
                      std::round(90 * std::exp(-1.5 * outward) * spread(0.8)),
                      std::round(100 * (0.2 + 0.25 * outward) * spread(0.2)) / 100, spread(0.35)};
  characters_.push_back(own);
  for (auto const& [name, value] : {std::pair{"population", own.homes},
                                    {"jobs", own.jobs},
                                    {"commercial", own.shops},
                                    {"cars_per_head", own.cars},
                                    {"admin", std::round(own.jobs / 200 * spread(0.6))}}) {
    zones_.attributes[name].push_back(value);
  }
}

std::array<double, 24> simulated_city::trips(id_index from, id_index to) const {
  static day_shape const morning = peak_at(7.5, 1.2), evening = peak_at(17, 1.6), errands = peak_at(14, 4);
  auto const &a = characters_[from], &b = characters_[to];
  double const km = 0.4 + geo::metres_between(zones_.centres[from], zones_.centres[to]) / 1000;
  double const quirk = std::exp(
      0.3 * random_.branch(pair_quirks).branch(std::uint64_t{std::min(from, to)} << 32 | std::max(from, to)).normal());
  double const both = scale_ * quirk * a.pull * b.pull, to_work = std::exp(-km / (3 + 8 * a.cars)) / km,
               to_home = std::exp(-km / (3 + 8 * b.cars)) / km;
  double const to_shops = 50 * (a.homes * b.shops + a.shops * b.homes) * std::exp(-km / 2) / km;
  day_shape day{};
  for (std::size_t h = 0; h < day.size(); ++h) {
    day[h] = both * (a.homes * b.jobs * to_work * morning[h] + a.jobs * b.homes * to_home * evening[h] +
                     to_shops * errands[h]);
  }
  return day;
}

geo::point simulated_city::place_in(id_index zone, random_stream& random) const {
  double const east = random.uniform(-0.25, 0.25) * zone_metres;
  return geo::local_plane(zones_.centres[zone]).at(east, random.uniform(-0.25, 0.25) * zone_metres);
}

json zones_as_geojson(geo::zones const& zones) {
  json features = json::array();
  for (id_index zone = 0; zone < zones.size(); ++zone) {
    json properties{{"zone", zones.ids[zone]}}, ring = json::array();
    for (auto const& [name, values] : zones.attributes) properties[name] = values[zone];
    for (auto const corner : zones.shapes[zone][0][0]) ring.push_back({corner.lon, corner.lat});
    features.push_back({{"type", "Feature"},
                        {"properties", properties},
                        {"geometry", {{"type", "Polygon"}, {"coordinates", json::array({ring})}}}});
  }
  return {{"type", "FeatureCollection"}, {"name", "simulated city"}, {"features", features}};
}

matrix_rows survey(simulated_city const& city, double one_in) {
  return sample(city, survey_draws, [one_in](id_index) { return 1 / one_in; }, true);
}

matrix_rows probe(simulated_city const& city, double share) {
  return sample(
      city, probe_draws,
      [&city, share](id_index zone) { return share * city.zones().attributes.at("cars_per_head")[zone] / 0.4; }, false);
}

table_stream sensor_counts(simulated_city const& city, sensor_kind kind) {
  bool const is_metro = kind == sensor_kind::metro_entries || kind == sensor_kind::metro_exits;
  std::vector<std::string> names;
  for (auto const& zone : city.zones().ids.names())
    names.push_back((is_metro ? "station-" : kind == sensor_kind::loops ? "loop-" : "camera-") + zone);
  table columns{text_column("sensor", names), {"lat"}, {"lon"}, {"time", column_type::clock_time}, {"count"}};
  return {std::move(columns), names.size(), [&city, kind, is_metro](table& batch, std::size_t index) {
            auto const zone = static_cast<id_index>(index);
            auto random = city.random(sensors).branch(is_metro ? 9 : static_cast<std::uint64_t>(kind)).branch(zone);
            if (random.uniform() > (is_metro ? 0.35 : 0.7)) return;
            auto const place = city.place_in(zone, random);
            double const share = (is_metro ? 0.1 : 0.2) * std::exp(0.25 * random.normal());
            for (int slot = 0; slot < 14 * hours_per_day; ++slot) {
              double const out = city.trips_out(zone, slot % 24), in = city.trips_in(zone, slot % 24);
              double const passing = kind == sensor_kind::metro_entries ? out
                                     : kind == sensor_kind::metro_exits ? in
                                                                        : out + in;
              double const count = random.poisson(share * passing * (slot / 24 % 7 < 5 ? 1 : 0.6) *
                                                  (is_metro && slot % 24 < 5 ? 0.1 : 1));
              if (is_metro ? count == 0 : random.uniform() < 0.05) continue;
              batch[0].add_id(zone);
              batch[1].numbers.push_back(std::round(place.lat * 1e6) / 1e6);
              batch[2].numbers.push_back(std::round(place.lon * 1e6) / 1e6);
              batch[3].integers.push_back(midnight_of(simulated_city::first_day) + slot * seconds_per_hour);
              batch[4].numbers.push_back(count);
            }
          }};
}

}  // namespace tripcast::city
