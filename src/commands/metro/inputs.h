#pragma once

#include "commands/options.h"
#include "metro/forecaster.h"
#include "metro/network.h"

namespace tripcast::commands {

option flows_input();
option entries_option();
option links_option();
option station_table_option();
// --links, --stations and --transfer-minutes
std::vector<option> network_options();

// A links table or a GTFS feed, with the names and places of --stations.
metro::network read_network(std::string const& path, call const& job);
// The two steps of that. `table` is from `read_station_table`.
metro::network read_bare_network(std::string const& path, call const& job);
void describe_stations(metro::network& network, metro::network const& table);
// station, lat, lon and perhaps name, or a GTFS feed's stops. Only `stations`, `names` and `places` are filled.
metro::network read_station_table(std::string const& path, call const& job);
// That of --stations; empty without it.
metro::network given_stations(call const& job);

// For people to read: "Central (12)" where --stations has a name, else "Station 12".
std::vector<std::string> station_labels(id_pool const& stations, call const& job);

// The flows, and any --entries. They are put on `stations`; with `may_add`, on those and their own.
metro::flow_table read_flows(call const& job, id_pool const& stations, bool may_add);

void warn_of_night_trips(metro::flow_table const& flows, metro::service_clock const& clock, run_context& context);

// --delay-slots, --horizons, --links and those of pca-knn.
std::vector<option> forecast_options();
metro::forecast_settings forecast_settings_of(metro::flow_table const& flows, call const& job);

}  // namespace tripcast::commands
