#pragma once

#include <memory>

#include "eta/live_links.h"

namespace tripcast::eta {

// Replayed forecasts with what then happened. Truths are by row, and NaN where they were not seen.
struct replayed {
  forecast_batch batch;
  std::vector<float> took;                // over the row's link
  std::vector<float> travel;              // from the forecast's passage to the row's stop
  std::vector<std::uint8_t> is_held_out;  // by forecast

  // The forecasts that are held out, or the others.
  replayed part(bool held_out) const;
};

// A fitted method. It is immutable, so threads may share it.
class forecaster {
 public:
  virtual ~forecaster() = default;
  // By row: the seconds from the forecast's passage to that stop.
  virtual std::vector<float> travel(forecast_batch const& batch) const = 0;
  virtual void save(model_file& file) const = 0;
};

// The fit on the forecasts that are not held out gives honest errors. The other, if there is one, is on all.
struct fitted_pair {
  std::unique_ptr<forecaster> trial, final;
};
fitted_pair fit_auto(replayed const& data, run_context const& context);
std::unique_ptr<forecaster> load_auto(model_file const& file);
std::unique_ptr<forecaster> fit_link_method(std::string const& method, replayed const& data,
                                            run_context const& context);
std::unique_ptr<forecaster> load_link_method(std::string const& method, model_file const& file);

// Needs no fit, and is never saved.
std::unique_ptr<forecaster> timetable_method();

// Adds each forecast's link times up, in place. None counts as less than zero.
void add_up_links(forecast_batch const& batch, std::vector<float>& seconds);

}  // namespace tripcast::eta
