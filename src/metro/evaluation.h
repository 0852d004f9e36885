#pragma once

#include "learn/errors.h"
#include "metro/model.h"

namespace tripcast::metro {

struct horizon_score {
  std::string method;
  int horizon;
  learn::error_sums pairs, entries;
  std::map<int, learn::error_sums> by_hour;
  double covered = 0, with_interval = 0;  // of stations' entries
  std::vector<entries_forecast> shown;    // [slot][station], at the first horizon
};

// Fits each method on the slots before `first`, and replays the others. The baselines come last.
std::vector<horizon_score> score_methods(observed const& known, std::int64_t first,
                                         std::vector<std::string> const& methods);

}  // namespace tripcast::metro
