#pragma once

#include "commands/command.h"
#include "metro/network.h"

namespace tripcast::commands {

struct network_change {
  metro::network before, after;     // on the same stations
  std::vector<std::string> closed;  // in words
};

// From --links, --stations, --new-links and --close.
network_change read_network_change(call const& job);

// Whether `within` has that link of `of`, on the same line.
bool has_link(metro::network const& within, metro::network const& of, metro::network::link const& link);

}  // namespace tripcast::commands
