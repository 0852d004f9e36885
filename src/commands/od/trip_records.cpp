#include "commands/od/trip_records.h"

#include "commands/options.h"

#include "core/text.h"
#include "geo/zone_locator.h"
#include "io/table_reader.h"

namespace tripcast::commands {
namespace {

enum trip_role { start, origin, destination, o_lat, o_lon, d_lat, d_lon, traveller, weight };

// Exports name a trip's ends in many ways, but by pattern: a word for the end, then one for the thing.
std::vector<std::string> end_names(bool is_origin, std::vector<std::string> const& things) {
  static std::vector<std::string> const starts{
      "origin", "o", "start", "pickup", "pu", "from", "start_station", "from_station", "pickup_centroid"};
  static std::vector<std::string> const ends{"destination", "d",           "end",        "dropoff",         "do",
                                             "to",          "end_station", "to_station", "dropoff_centroid"};
  std::vector<std::string> names;
  for (auto const& thing : things) {
    for (auto const& end : is_origin ? starts : ends) names.push_back(end + thing);
  }
  return names;
}

std::vector<io::role> trip_roles(id_pool& zones, id_pool& devices, call const& job) {
  using io::value_kind;
  std::vector<io::role> roles{
      {"start",
       value_kind::local_time,
       {"start_time", "started_at", "start_datetime", "pickup_datetime", "pickup_time", "tpep_pickup_datetime",
        "lpep_pickup_datetime", "trip_start_timestamp", "departure_time", "departure", "time", "timestamp"}}};
  for (bool const is_origin : {true, false}) {
    auto role = is_origin ? io::origin_role(zones) : io::destination_role(zones);
    std::ranges::copy(end_names(is_origin, {"zone", "location_id", "id"}), std::back_inserter(role.other_names));
    role.is_optional = role.may_be_blank = true;
    roles.push_back(role.after({{"device", "lat"}, "If these are GPS fixes, `od trips` comes first."}));
  }
  for (bool const is_origin : {true, false}) {
    std::string const end = is_origin ? "o_" : "d_";
    roles.push_back(
        io::role{end + "lat", value_kind::number, end_names(is_origin, {"lat", "latitude"})}.optional().or_blank());
    roles.push_back(io::role{end + "lon", value_kind::number, end_names(is_origin, {"lon", "lng", "longitude"})}
                        .optional()
                        .or_blank());
  }
  roles.push_back(job.args.has("min-devices") ? traveller_role("device", &devices).or_blank()
                                              : traveller_role("device", &devices).optional().or_blank());
  roles.push_back(io::role{"trips", value_kind::number}.optional());
  return roles;
}

}  // namespace

trip_records read_trip_records(geo::zones const* city, od::trip_counter& counter, call const& job) {
  trip_records found{city != nullptr ? city->ids : id_pool()};
  id_pool devices;
  io::table_reader rows(job.args.all("trips"), trip_roles(found.zones, devices, job), job.files);
  bool const has_coordinates = rows.has(o_lat) && rows.has(o_lon) && rows.has(d_lat) && rows.has(d_lon);
  std::optional<geo::zone_locator> locator;
  if (has_coordinates && city != nullptr) {
    locator.emplace(*city);
    rows.log().notes.emplace_back("zones are found from the coordinates");
  } else if (has_coordinates && !rows.has(origin)) {
    throw call_error(rows.log().file + " has coordinates but no zone ids", "Add --zones.");
  } else {
    rows.require(origin), rows.require(destination);
  }

  std::size_t outside = 0, strangers = 0;
  while (rows.next()) {
    auto const zone_of = [&](std::size_t i, trip_role id, trip_role lat) {
      if (!locator) return rows.ids(id)[i];
      geo::point const place{rows.numbers(lat)[i], rows.numbers(lat + 1)[i]};
      return geo::is_on_earth(place) ? locator->locate(place) : no_id;
    };
    for (std::size_t i = 0; i < rows.size(); ++i) {
      double const trips = rows.has(weight) ? rows.numbers(weight)[i] : 1;
      if (rows.has(weight)) io::require_valid_trips(trips, [&] { return rows.place_of(i); });
      od::trip_counter::record const trip{
          rows.times(start)[i], zone_of(i, origin, o_lat), zone_of(i, destination, d_lat),
          rows.has(traveller) ? rows.ids(traveller)[i] : no_id, static_cast<float>(trips)};
      ++found.all_by_day[day_of(trip.start)].at(hour_of(trip.start));
      if (trip.origin == no_id || trip.destination == no_id) {
        ++outside;
      } else if (city != nullptr && std::max(trip.origin, trip.destination) >= city->size()) {
        ++strangers;
      } else {
        ++found.zoned_by_day[day_of(trip.start)];
        counter.add(trip);
      }
    }
  }
  rows.log().drop("an end outside the zones", outside);
  rows.log().drop("zone not in the zones file", strangers, strangers > 0 ? in_quotes(found.zones.names().back()) : "");
  if (city != nullptr) found.zones = city->ids;
  found.log = rows.checked_log();
  return found;
}

}  // namespace tripcast::commands
