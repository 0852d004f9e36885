#pragma once

#include "commands/assign/inputs.h"

namespace tripcast::commands {

// A link of either of two scenarios, with its place in each, or no_id.
using link_match = std::array<id_index, 2>;
// By their ends; parallel links in turn. The first scenario's come first, in order.
std::vector<link_match> match_links(scenario const& first, scenario const* second);

// from, to, count, flow and geh, for each row of --counts.
json compare_with_counts(scenario const& own, call const& job);

void add_assignment_sections(report::page& page, scenario const& own, scenario const* other, json const& counts);

}  // namespace tripcast::commands
