#pragma once

#include <limits>

#include "eta/forecaster.h"

namespace tripcast::eta {

// The default first.
std::vector<std::string> method_names();

// Instants.
struct arrival_forecast {
  std::uint32_t arrival, low, high;
};

// The errors of held-out forecasts, by how far ahead they were.
class error_quantiles {
 public:
  error_quantiles(replayed const& held_out, std::span<float const> travel);
  explicit error_quantiles(model_file const& file);
  void save(model_file& file) const;

  // How many seconds after a forecast of this travel time that share of vehicles has come.
  float at(float travel, double share) const;
  // That quantile of a travel time from an instant, with its bounds, each no earlier than at the stop before.
  arrival_forecast bounded(std::uint32_t from, float travel, double quantile, arrival_forecast before) const;

 private:
  static constexpr std::size_t steps = 50;
  struct horizon {
    float travel;
    std::array<float, steps + 1> errors;  // in roots of the travel time
  };
  std::vector<horizon> horizons_;
};

// The history with its replay, from which any method can be fitted.
struct training {
  training(run_table const& table, run_context const& context);

  std::shared_ptr<link_history const> history;
  replayed data;
};

struct model {
  std::string method, timezone;
  std::shared_ptr<link_history const> history;
  std::unique_ptr<forecaster> fitted;
  error_quantiles errors;

  static model fit(std::string const& method, std::string timezone, training const& past, run_context const& context);
  // Goes by the timetable and by the vehicles ahead.
  static model unfitted(std::string const& timezone);
  static model load(model_file const& file);
  void save(model_file& file) const;

  // By row. They rise along each trip, and none is before it was issued. `arrival` is that quantile, within its bounds.
  std::vector<arrival_forecast> forecast(run_table const& table, forecast_batch const& batch, double quantile) const;
};

// Which forecasts a replay makes.
struct replay_scope {
  std::uint32_t from, to = std::numeric_limits<std::uint32_t>::max();  // the first and last instants of issue
  std::vector<bool> routes;                                            // all, if empty
};

// Replays a table, in batches of forecasts in the order of their issue.
class replay {
 public:
  replay(run_table const& table, link_history const& history, replay_scope scope);
  // Empty at the end.
  std::vector<forecast_batch> next_batches(std::size_t count);
  double share_done() const { return live_.share_done(); }

 private:
  run_table const& table_;
  live_links live_;
  replay_scope scope_;
};

}  // namespace tripcast::eta
