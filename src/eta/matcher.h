#pragma once

#include <array>
#include <expected>
#include <optional>

#include "eta/route_line.h"

namespace tripcast::eta {

constexpr int no_start = -1;

struct position_report {
  std::uint32_t time;             // an instant
  id_index vehicle, trip, route;  // the last two are the feed's, or no_id
  int start_time;                 // of a frequency-based run, or no_start
  std::int32_t lat, lon;          // in ten-millionths of a degree

  geo::point place() const { return {lat * 1e-7, lon * 1e-7}; }
};

// A report with no vehicle yet, or why it is of no use. An index past the feed's last is an id that the feed lacks.
std::expected<position_report, char const*> checked_report(geo::timetable const& feed, epoch_seconds time,
                                                           id_index trip, id_index route, int start_time,
                                                           geo::point place);

enum class outcome : std::uint8_t { matched, repeated, no_trip, wrong_time, off_route, jump };
constexpr std::array outcome_names{
    "matched",       "repeated report",     "no trip id, and none fits", "trip not running at that time",
    "off the route", "jump along the route"};

// One vehicle's passages on one run of a trip. Times are instants; 0 is not observed.
struct track {
  struct passage {
    std::uint32_t arrival = 0, departure = 0, known = 0;
  };

  id_index trip = no_id, vehicle = no_id;
  epoch_day day = 0;
  int start_time = no_start;
  std::vector<passage> stops;
  std::size_t passages = 0;
};

// Follows one vehicle along its trips. What it has found at any moment depends only on the reports so far.
class matcher {
 public:
  matcher(geo::timetable const& feed, route_lines const& lines) : feed_(feed), lines_(lines), clock_(feed.timezone) {}

  // Reports come in order of time.
  outcome add(position_report const& report);
  // Ends the track under way, and hands over all the ended ones that have a passage.
  std::vector<track> finish();

  // For following it live.
  track const& current() const { return track_; }
  std::size_t runs_begun() const { return runs_begun_; }
  float along() const { return last_ ? last_->along : 0; }
  void drop_ended() { ended_.clear(); }

 private:
  struct fix {
    std::uint32_t time;
    float along;
  };
  struct run {
    id_index trip;
    epoch_day day;
  };

  route_line const& line() const { return lines_.lines[lines_.of_trip[track_.trip]]; }
  double due_at(id_index trip, float along) const;
  std::optional<epoch_day> service_day(id_index trip, epoch_seconds time);
  double lateness(run which, fix where);
  std::optional<run> assign(position_report const& report);
  void begin(run which, position_report const& report);
  outcome follow(position_report const& report);
  outcome anchor(position_report const& report);
  void move_to(fix next);

  geo::timetable const& feed_;
  route_lines const& lines_;
  local_clock clock_;
  std::vector<track> ended_;
  track track_;
  std::size_t runs_begun_ = 0;
  epoch_seconds origin_ = 0;  // of the track's service day
  int reported_start_ = no_start;
  std::optional<fix> last_, stray_;  // the last sound place, and the last one that did not follow from it
  int strays_ = 0;
  std::optional<position_report> before_, moved_from_;
  double interval_ = 40;  // a running median of the seconds between reports
  std::vector<route_line::spot> spots_, earlier_spots_;
};

}  // namespace tripcast::eta
