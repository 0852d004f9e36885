#pragma once

#include <filesystem>

#include "core/input_log.h"
#include "geo/road_network.h"
#include "io/session.h"

namespace tripcast::io {

// A TNTP network, or a GMNS folder or its link table. `nodes`, if not empty, has the nodes' places.
geo::road_network read_network(std::filesystem::path const& path, std::filesystem::path const& nodes, session& reading);

// The formats, for the function above.
geo::road_network read_tntp_network(std::filesystem::path const& path, run_context& context);
geo::road_network read_gmns(std::filesystem::path const& links, std::filesystem::path const& nodes, session& reading);
// node_id, x_coord, y_coord and perhaps zone_id and node_type.
void read_node_table(std::filesystem::path const& path, geo::road_network& network, session& reading);

// Throws unless the link's cost is a number that never falls with its flow.
void require_sound_link(geo::road_network::link const& link, std::function<std::string()> const& place);

}  // namespace tripcast::io
