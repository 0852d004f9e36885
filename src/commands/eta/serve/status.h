#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/json.h"
#include "eta/live/accuracy.h"

namespace tripcast::commands::serve {

// How the server is doing.
struct status {
  std::string method, source;
  std::vector<std::string> problems;
  std::uint32_t now = 0, newest_position = 0;
  std::size_t vehicles = 0, forecasts = 0, refreshes = 0;
  double refresh_seconds = 0;
  std::map<std::string_view, std::size_t> fates;  // of all positions so far
  std::map<std::string_view, double> recent_fates;
  eta::rolling_accuracy accuracy;

  void count(std::map<std::string_view, std::size_t> const& more);
  // Of the recent positions that were new. NaN before any.
  double match_rate() const;

  json health() const;
  // In Prometheus's text format.
  std::string metrics() const;
};

}  // namespace tripcast::commands::serve
