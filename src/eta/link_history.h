#pragma once

#include <array>
#include <functional>
#include <unordered_map>

#include "core/model_file.h"
#include "core/run_context.h"
#include "eta/runs.h"

namespace tripcast::eta {

// What the history expects of one call.
struct expectation {
  float usual = 0;        // seconds over the link that ends here
  float trip_excess = 0;  // how much longer this very trip takes over it
  float delay = 0;        // here, when all goes well
};

// Link times by hour and kind of day, and each trip's own quirks. It keeps the ids that it was fitted with.
class link_history {
 public:
  link_history(run_table const& table, std::function<bool(std::size_t run)> const& is_used);
  explicit link_history(model_file const& file);
  void save(model_file& file) const;

  // Fills in the expectations, by call, of the runs that are wanted. They depend on a run's timetable, or else on its
  // first known passage, and on nothing later.
  void expect(run_table const& table, std::function<bool(std::size_t run)> const& is_wanted,
              std::vector<expectation>& by_call) const;

  // How one table's links and trips are known here.
  struct binding {
    std::vector<id_index> links, trips;
    local_clock clock;
  };
  binding bind(run_table const& table) const;
  void expect_run(run_table const& table, run_table::run const& run, binding& bound,
                  std::vector<expectation>& by_call) const;

 private:
  static constexpr std::size_t bins = 3 * 48;  // half hours of weekdays, Saturdays and Sundays
  struct tally {
    float sum = 0, count = 0;

    void add(float value) { sum += value, ++count; }
    float toward(float prior, float weight) const { return (sum + weight * prior) / (count + weight); }
  };
  struct link_record {
    id_index from, to;
    tally time, delay;
    std::array<tally, bins> by_bin;
  };
  struct trip_record {
    id_index trip, link;
    tally excess, delay;
  };

  float usual(id_index link, float planned, std::size_t bin) const;
  void each_call(run_table const& table, run_table::run const& run, binding& bound, auto const& visit) const;
  void learn_trips(auto const& each_used_call, run_table const& table);

  id_pool stops_, trips_;
  float typical_ = 60;
  std::vector<link_record> links_;
  std::vector<trip_record> quirks_;                        // by trip, then link
  std::vector<float> pace_ = std::vector<float>(bins, 1);  // of the whole network in each bin
};

}  // namespace tripcast::eta
