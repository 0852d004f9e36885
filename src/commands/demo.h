#pragma once

#include "city/bus_system.h"
#include "city/city.h"
#include "commands/command.h"

namespace tripcast::commands {

command demo();

// Writes the folder gtfs, and the positions as a table with this extension.
void write_bus_inputs(city::bus_system const& buses, int days, std::filesystem::path const& folder,
                      std::string const& extension, io::session& files);

// Writes zones.geojson, and the survey and the four sensor sources as tables with this extension.
void write_od_inputs(city::simulated_city const& city, std::filesystem::path const& folder,
                     std::string const& extension, io::session& files);

}  // namespace tripcast::commands
