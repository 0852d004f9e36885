#pragma once

#include <deque>
#include <map>
#include <memory>
#include <unordered_map>

#include "eta/live/accuracy.h"
#include "eta/live/open_runs.h"
#include "io/realtime.h"

namespace tripcast::eta {

struct tracker_limits {
  std::size_t most_vehicles = 50'000;
  int expiry_seconds = 90;
};

// A row of an arrivals table. Its times are 0 if the passage was not seen.
struct observed_call {
  id_index trip;
  epoch_day day;
  int start_time;
  std::string vehicle;
  std::size_t call;
  std::uint32_t time, known, due;
};

// Follows a fleet as its positions come, and keeps a forecast for every stop ahead of every vehicle.
class tracker {
 public:
  tracker(geo::timetable const& feed, route_lines const& lines, model const& fitted, tracker_limits limits);

  // The positions may be in any order.
  void add(std::span<io::vehicle_position const> positions, std::uint32_t now, run_context const& context);
  // Each run that riders should see, once, by day, trip and start.
  std::vector<outlook> outlooks(std::uint32_t now) const;

  // What a restart, or a new feed or model, should not lose: the links' recent times and each vehicle's last place.
  void save(model_file& file) const;
  void restore(model_file const& file, bool has_same_model, run_context const& context);

  std::vector<observed_call> observed;            // each call once, until the caller takes them
  std::map<std::string_view, std::size_t> fates;  // of the positions, until the caller takes them
  rolling_accuracy accuracy;

 private:
  static constexpr std::size_t no_run = -1;
  struct vehicle {
    std::unique_ptr<matcher> follower;
    std::size_t runs_begun = 0, run = no_run, written = 0;  // the last counts the calls handed to `observed`
    epoch_seconds reported = 0;                             // the latest timestamp, matched or not
    float along = 0;
    outlook view;
    std::optional<outlook> next_trip;
    std::vector<float> plan, next_plan;
    // The model's forecasts, by call, from the passage that became known at `issued`.
    std::vector<arrival_forecast> forecast;
    std::uint32_t issued = 0;
    std::vector<rolling_accuracy::promises> promises;
  };
  struct accepted {
    position_report report;
    epoch_seconds reported;
  };

  std::expected<accepted, std::string_view> accept(io::vehicle_position const& position, std::uint32_t now);
  void match(accepted const& one, std::vector<live_links::event>& events);
  void open_run(id_index index);
  void close_run(vehicle& own);
  void write_until(vehicle& own, std::size_t end);
  void forecast_passages(std::span<forecast_batch const> batches, run_context const& context);
  void refresh(vehicle& own) const;
  void forget_silent(std::uint32_t now);

  geo::timetable const& feed_;
  route_lines const& lines_;
  model const& model_;
  tracker_limits limits_;
  open_runs runs_;
  std::vector<id_index> trip_ranks_;
  std::unordered_map<std::string, id_index> index_of_;
  std::deque<vehicle> vehicles_;
  std::vector<id_index> unused_;
  std::vector<std::size_t> closing_;  // runs that a forecast in hand may still read
  std::vector<outlook> left_;         // runs that ended early, until they were due to
};

}  // namespace tripcast::eta
