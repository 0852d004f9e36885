#pragma once

#include "counts/forecaster.h"
#include "counts/sensor_memory.h"
#include "learn/intervals.h"
#include "learn/trees.h"

namespace tripcast::counts {

// How far a sensor's memory should move the calendar's expectation, by the days since its last counts. All of it is
// learnt by replaying the history.
class corrections {
 public:
  // `memories` end up as they are after the last day.
  corrections(history const& past, flow_grid const& expected, calendar const& days,
              std::vector<sensor_memory>& memories, run_context const& context);
  explicit corrections(model_file const& file);
  void save(model_file& file) const;

  // `expected` and `forecasts` have every period of each of the memories' sensors.
  void correct(epoch_day day, day_kind kind, std::span<sensor_memory const> memories, float network,
               std::span<float const> expected, std::span<root_forecast> forecasts) const;
  // Moves the periods from `first_unknown` on, by how the earlier ones of that day have turned out.
  void update_today(std::span<float const> roots, std::size_t first_unknown, std::span<root_forecast> forecasts) const;

  static constexpr std::array first_leads{1, 2, 4, 11, 46, 151};  // of each span of days ahead
  static constexpr std::array first_gaps{1, 2, 3, 6};             // of each span of periods ahead

 private:
  struct lead_rule {
    std::array<float, sensor_memory::signs> weights{};
    float drift = 0;                         // of the level, as a share of the root
    std::array<learn::error_band, 2> bands;  // for ordinary and special days

    float spread(float noise, float expected) const { return std::hypot(noise, drift * expected); }
  };
  struct today_rule {
    std::array<float, 3> weights{};
    float narrowing = 1;
  };
  struct replayed;
  static std::vector<replayed> replay(history const& past, flow_grid const& expected, calendar const& days,
                                      std::vector<sensor_memory>& memories, run_context const& context);
  std::vector<float> learn_lead(std::size_t span, replayed& rows, run_context const& context);
  void learn_today(replayed const& rows, std::vector<float> const& errors);

  std::vector<lead_rule> leads_;
  std::vector<today_rule> today_;
  learn::tree_ensemble trees_;  // for what the first lead's weights leave
};

// The surprise of the median sensor among those that counted on the day before.
float network_surprise(std::span<sensor_memory const> memories, epoch_day day);

}  // namespace tripcast::counts
