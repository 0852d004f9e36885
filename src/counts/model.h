#pragma once

#include "core/table.h"
#include "counts/forecaster.h"
#include "counts/slot_shares.h"

namespace tripcast::counts {

// The default first.
std::vector<std::string> method_names();
std::unique_ptr<forecaster> fit_method(std::string const& name, fit_task const& task);

// A fitted method, with what it takes to screen new counts and to write forecasts slot by slot.
struct model {
  std::string method;
  id_pool sensors;
  epoch_day first_day = 0, end_day = 0;
  std::size_t periods = 0;
  std::vector<sensor_habits> habits;
  slot_shares slots;
  std::vector<std::uint8_t>
      is_forecast;  // [sensor][period]: the sensor has sound counts, and some sensor has that period
  std::unique_ptr<forecaster> fitted;

  static model fit(std::string const& method, id_pool sensors, slot_shares slots, fit_task const& task);
  static model load(model_file const& file);
  void save(model_file& file) const;

  // time, sensor, count, low, high
  table forecast_columns() const;
  // `clock`, if not null, leaves out the slots that a clock change skips.
  void add_rows(table& columns, epoch_day day, std::span<root_forecast const> forecasts, calendar const& days,
                local_clock* clock) const;
};

}  // namespace tripcast::counts
