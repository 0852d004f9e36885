#pragma once

#include <unordered_map>

#include "eta/link_history.h"
#include "learn/rows.h"

namespace tripcast::eta {

// Forecasts to be made. Each has a row for every later stop of its run, with the inputs of the link that ends there.
struct forecast_batch {
  // The Samara study's inputs, with the timetable's. Excesses are seconds over the usual time.
  enum input : std::size_t {
    // Of the link, and so worth adding up along the trip.
    usual,
    trip_excess,
    last_route,
    weighted_route,
    timetable_excess,
    last_any,
    weighted_any,
    lasting_any,
    flow_excess,
    vehicles,
    // Of the vehicle, or of the stop.
    is_weekend,
    weekday,
    clock_sine,
    clock_cosine,
    hour,
    previous_link,
    own_pace,
    recent_pace,
    vehicle_pace,
    headway_route,
    leader_age,
    delay,
    slack,
    holding,
    delay_to_usual,
    since,
    is_first_link,
    stops_behind,
    stops_left,
    headway_any,
    network_pace,
    // For methods that forecast the whole way to the stop.
    stops_ahead,
    own_usual,
    linear_excess,  // left for the method to fill in
    delay_to_leader,
    usual_delay_gain,
    inputs
  };
  static constexpr std::size_t summed = is_weekend, link_inputs = stops_ahead;
  static constexpr std::array other_routes{last_any, weighted_any, lasting_any, flow_excess,
                                           vehicles, headway_any,  network_pace};

  struct forecast {
    std::size_t run, call;   // the passage that it starts from
    std::size_t first, end;  // of its rows
  };
  std::vector<forecast> forecasts;
  learn::input_matrix x{0, inputs};
};

// What the passages so far say about every link. It sees them only in the order in which they became known.
class live_links {
 public:
  live_links(run_table const& table, std::vector<expectation> expected);

  // Goes on to the next instant at which passages became known, and lists, as (run, call), the furthest of each run
  // that has stops left. Returns false at the end.
  bool advance(std::vector<std::pair<std::size_t, std::size_t>>& origins);
  std::uint32_t now() const { return now_; }
  double share_done() const { return static_cast<double>(next_) / static_cast<double>(events_.size() + 1); }
  void add_forecast(std::size_t run, std::size_t call, forecast_batch& batch);

  // An exponentially fading mean.
  struct fading {
    float sum = 0, weight = 0;
    std::uint32_t time = 0;

    void add(float value, float its_weight, std::uint32_t now, float memory);
    float mean(std::uint32_t now, float memory, float prior_weight) const;
  };
  struct link_state {
    fading recent, lasting;
    float last_excess = 0;
    std::uint32_t last_known = 0;
    std::array<std::uint32_t, 2> passed{};  // the last two passages at its end, the later first
  };
  struct event {
    std::uint32_t known, run, call;
  };

  // For a table that is filled as vehicles report: a run takes its place, and passages come an instant at a time.
  void open_run(std::size_t run, std::span<expectation const> expected);
  void observe_all(std::span<event const> together, std::vector<std::pair<std::size_t, std::size_t>>& origins);
  void forget_vehicle(id_index vehicle);
  // Over the link that ends at a call, without a model.
  float likely_seconds(std::size_t call) const;
  std::span<link_state const> link_states() const { return std::span(any_).first(table_.links.size()); }
  void restore_link(id_index link, link_state const& state);

 private:
  struct run_state {
    std::size_t furthest = 0;
    fading whole, recent;
  };

  void find_route_links(std::size_t run);

  void observe(event const& one);
  void observe_link(event const& one, std::size_t call);

  run_table const& table_;
  std::vector<expectation> expected_;
  std::vector<event> events_;
  std::size_t next_ = 0, next_flow_ = 0;
  std::uint32_t now_ = 0;
  local_clock clock_;
  std::unordered_map<std::uint64_t, id_index> route_link_of_;
  std::vector<id_index> route_links_;  // by call
  std::vector<link_state> any_, by_route_;
  std::vector<std::array<float, 2>> delays_;  // by route and link: of the last two passages, the later first
  std::vector<run_state> runs_;
  std::vector<fading> vehicles_;
  fading network_;
  std::vector<run_table::flow> flows_;               // the latest of each link
  std::vector<std::vector<std::uint32_t>> entered_;  // by link: when each vehicle that is on it came
};

}  // namespace tripcast::eta
