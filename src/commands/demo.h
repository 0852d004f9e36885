#pragma once

#include "city/city.h"
#include "commands/command.h"

namespace tripcast::commands {

command demo();

// Writes zones.geojson, and the survey and the four sensor sources as tables with this extension.
void write_od_inputs(city::simulated_city const& city, std::filesystem::path const& folder,
                     std::string const& extension, io::session& files);

}  // namespace tripcast::commands
