#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

namespace tripcast {

// One of several parts of a job, each with its own devices, cards or vehicles. Where parts need each other's findings,
// the job stops with its messages, and is run again once all have come. So a part keeps no state, and a lost one can
// be repeated anywhere.
struct cluster_part {
  // One message for all the parts, or one for each.
  struct paused {
    std::vector<std::string> messages;
  };

  std::size_t count = 1;
  std::vector<std::vector<std::string>> received;  // by exchange, then by sender
  std::size_t exchanges = 0;

  // Returns every part's message to this one, or throws `paused`.
  std::span<std::string const> exchange(std::function<std::vector<std::string>()> const& write) {
    if (exchanges == received.size()) throw paused{write()};
    return received[exchanges++];
  }
};

}  // namespace tripcast
