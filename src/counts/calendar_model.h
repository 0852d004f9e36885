#pragma once

#include "counts/calendar_terms.h"
#include "counts/history.h"
#include "learn/sparse_rows.h"

namespace tripcast::counts {

// The roots that the calendar alone leads one to expect, at each sensor's long-run level: its weekday profile, times
// what such a day does to the whole network, plus how this sensor differs from the network on such days.
class calendar_model {
 public:
  // `left_out` gets the expectation of each day of the history, as if that day had not been seen.
  calendar_model(history const& past, day_facts const& facts, day_inputs const& inputs, flow_grid& left_out,
                 run_context const& context);
  calendar_model(model_file const& file, std::size_t sensors, std::size_t periods);
  void save(model_file& file) const;

  struct described_day {
    learn::sparse_row terms;
    int weekday_like;
    std::vector<float> network;  // its departure in each period
  };
  described_day describe(epoch_day date, day_facts const& facts, day_inputs const& inputs) const;
  void expect_roots(described_day const& described, std::size_t sensor, std::span<float> roots) const;

 private:
  id_pool terms_;
  weekly_profiles usual_;
  std::vector<float> network_, own_;  // [term][period] and [sensor][term][period]
  std::vector<float> response_;       // by sensor, to the network's departures
};

}  // namespace tripcast::counts
