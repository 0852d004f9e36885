#pragma once

#include <functional>
#include <memory>

#include "core/model_file.h"
#include "learn/intervals.h"
#include "metro/flows.h"

namespace tripcast::metro {

struct forecast_settings {
  service_clock clock;
  int delay_slots = 0;
  std::vector<int> horizons;  // rising
  // For pca-knn.
  std::size_t components = 20, window = 5, neighbours = 5;
  std::map<std::string, std::vector<std::string>> next_stations;  // empty for the whole matrix at once
};

struct observed {
  flow_table const& flows;
  calendar const& days;
  forecast_settings const& settings;
  run_context const& context;

  std::size_t stations() const { return flows.stations.size(); }
  std::span<flow_table::cell const> at(std::int64_t slot) const { return flows.at(settings.clock.time_of(slot)); }
  bool is_day_off(std::int64_t slot) const { return !days.is_working_day(settings.clock.day_of_slot(slot)); }
  std::int64_t first_slot() const { return settings.clock.slot_from(flows.slots.begin()->first); }
  // After the last slot that has trips or entries.
  std::int64_t end_slot() const;
};

using trip_square = std::vector<float>;  // [origin][destination]

// The forecast of slot `now + horizon`, from the entries up to `now` and the matrices up to `delay_slots` before it.
// It is called with `now` never falling.
using slot_forecasts = std::function<trip_square(std::int64_t now, int horizon)>;

// A fitted method. It is immutable, so threads may share it.
class forecaster {
 public:
  virtual ~forecaster() = default;
  // The result refers to this and to what `known` refers to.
  virtual slot_forecasts start(observed const& known) const = 0;
  virtual void save(model_file& file) const = 0;
};

// Fits use the slots before `end`.
std::unique_ptr<forecaster> fit_auto(observed const& known, std::int64_t end);
std::unique_ptr<forecaster> load_auto(model_file const& file, forecast_settings const& settings);
std::unique_ptr<forecaster> fit_pca_knn(observed const& known, std::int64_t end);
std::unique_ptr<forecaster> load_pca_knn(model_file const& file);
slot_forecasts local_pca_knn(observed const& known);

// The baselines: a slot's mean over the earlier days of its kind, and the same slot a week before.
slot_forecasts historical_average(observed const& known);
slot_forecasts last_week(observed const& known);

}  // namespace tripcast::metro
