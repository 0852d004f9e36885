#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "counts/day_inputs.h"
#include "counts/history.h"

namespace tripcast::counts {

// A period's root and its 80% interval. The bounds are distances from the root: one below zero, one above.
struct root_forecast {
  float root, low, high;
};
// Gives a day's forecasts by sensor and period. It is called for rising days.
using day_forecasts = std::function<std::vector<root_forecast>(epoch_day)>;

struct outlook {
  day_facts const& facts;
  // Screened roots, if there are any. Each day is forecast from those before its own midnight, and from its own
  // only if it is the day of `as_of`.
  flow_grid const* recent;
  std::optional<epoch_seconds> as_of;
  run_context const& context;
};

// A fitted method. It is immutable, so threads may share it.
class forecaster {
 public:
  virtual ~forecaster() = default;
  // The result refers to this and to what `known` refers to.
  virtual day_forecasts start(outlook const& known) const = 0;
  virtual void save(model_file& file) const = 0;
};

struct fit_task {
  history const& past;
  day_facts const& facts;
  std::size_t patterns;  // 0 to choose
  run_context const& context;
};

std::unique_ptr<forecaster> fit_auto(fit_task const& task);
std::unique_ptr<forecaster> load_auto(model_file const& file, std::size_t sensors, std::size_t periods);

// The baseline: each weekday's median over the last year. It has no intervals and cannot be saved.
day_forecasts weekday_medians(history const& past, calendar const& days, run_context const& context);

}  // namespace tripcast::counts
