#pragma once

#include "metro/forecaster.h"

namespace tripcast::metro {

// The default first.
std::vector<std::string> method_names();

struct entries_forecast {
  float entries, low, high;
};

struct model {
  std::string method;
  forecast_settings settings;
  id_pool stations;
  std::int64_t end_slot = 0;             // of the fit
  std::unique_ptr<forecaster> fitted;    // null for a method that learns nothing in advance
  std::vector<learn::error_band> bands;  // of stations' entries, by horizon

  static model fit(std::string const& method, observed const& known, std::int64_t end);
  static model load(model_file const& file);
  void save(model_file& file) const;

  slot_forecasts start(observed const& known) const;
  // Each station's entries, with their 80% interval.
  std::vector<entries_forecast> entries_of(trip_square const& trips, std::size_t stations_now, int horizon) const;
};

}  // namespace tripcast::metro
