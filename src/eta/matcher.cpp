#include "eta/matcher.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace tripcast::eta {
namespace {

constexpr float top_speed = 50, noise_metres = 30, far = 1e9F;
constexpr int earliest_seconds = 3600, latest_seconds = 7200;  // around a trip's timetable

// The first and last second of the service day at which a trip is due to run.
std::pair<int, int> span_of(geo::timetable::trip const& trip) {
  int const first = trip.calls.front().departure, last = trip.calls.back().arrival;
  if (trip.frequencies.empty()) return {first, last};
  return {std::ranges::min(trip.frequencies, {}, &geo::timetable::frequency::start).start,
          std::ranges::max(trip.frequencies, {}, &geo::timetable::frequency::end).end + last - first};
}

// The start of the run that left at about this time: a real one where the times are exact, else that minute.
int run_start(geo::timetable::trip const& trip, double left) {
  double nearest = far;
  for (auto const& [start, end, headway, is_exact] : trip.frequencies) {
    double const step = is_exact ? headway : 60, last = std::ceil((end - start) / step) - 1;
    double const own = start + step * std::clamp(std::round((left - start) / step), 0.0, std::max(last, 0.0));
    if (std::abs(own - left) < std::abs(nearest - left)) nearest = own;
  }
  return static_cast<int>(nearest);
}

}  // namespace

std::expected<position_report, char const*> checked_report(geo::timetable const& feed, epoch_seconds time,
                                                           id_index trip, id_index route, int start_time,
                                                           geo::point place) {
  if (!fits_32_bits(time) || time < midnight_of(2)) return std::unexpected("impossible time");
  if (!geo::is_on_earth(place) || place == geo::point{}) return std::unexpected("no position");
  if (trip != no_id && trip >= feed.trips.size()) return std::unexpected("trip not in the feed");
  if (trip == no_id && route != no_id && route >= feed.route_ids.size())
    return std::unexpected("route not in the feed");
  return position_report{static_cast<std::uint32_t>(time),
                         no_id,
                         trip,
                         trip == no_id ? route : no_id,
                         trip != no_id && !feed.trips[trip].frequencies.empty() ? start_time : no_start,
                         static_cast<std::int32_t>(std::lrint(place.lat * 1e7)),
                         static_cast<std::int32_t>(std::lrint(place.lon * 1e7))};
}

double matcher::due_at(id_index trip, float along) const {
  auto const& stops = lines_.lines[lines_.of_trip[trip]].stops;
  auto const& calls = feed_.trips[trip].calls;
  auto const next =
      std::clamp<std::size_t>(std::ranges::lower_bound(stops, along) - stops.begin(), 1, stops.size() - 1);
  return std::lerp(calls[next - 1].departure, calls[next].arrival,
                   std::clamp((along - stops[next - 1]) / (stops[next] - stops[next - 1] + 1e-3), 0.0, 1.0));
}

// The day that puts the time within the trip's timetable, or nearest to it.
std::optional<epoch_day> matcher::service_day(id_index trip, epoch_seconds time) {
  auto const [first, last] = span_of(feed_.trips[trip]);
  auto const day = day_of(clock_.to_local(time) - (first + last) / 2 + seconds_per_day / 2);
  auto const seconds = time - geo::origin_of(day, clock_);
  return seconds >= first - earliest_seconds && seconds <= last + latest_seconds ? std::optional(day) : std::nullopt;
}

// How badly a place fits a run's timetable, in seconds. Vehicles run late more often than early, but wait at the start.
double matcher::lateness(run which, fix where) {
  auto const& trip = feed_.trips[which.trip];
  double const seconds = static_cast<double>(where.time - geo::origin_of(which.day, clock_)),
               due = due_at(which.trip, where.along);
  double const left = seconds - due + trip.calls[0].departure,
               late = trip.frequencies.empty() ? seconds - due : left - run_start(trip, left);
  return late >= 0 ? late : -late * (due <= trip.calls[0].departure + 30 ? 0.3 : 2);
}

// A vehicle with no trip id gets the trip that it is moving along and that fits the time best.
std::optional<matcher::run> matcher::assign(position_report const& report) {
  constexpr double least_move = 80, most_lateness = 1500;
  if (!moved_from_ || report.time - moved_from_->time > 900) moved_from_ = report;
  double const moved = geo::metres_between(moved_from_->place(), report.place());
  if (moved < least_move) return std::nullopt;
  auto const from = *std::exchange(moved_from_, report);
  std::optional<run> best;
  double least = most_lateness;
  for (std::size_t i = 0; i < lines_.lines.size(); ++i) {
    if (report.route != no_id && feed_.trips[lines_.trips[i][0]].route != report.route) continue;
    lines_.lines[i].find(report.place(), -far, far, spots_);
    for (auto const spot : spots_) {
      lines_.lines[i].find(from.place(), spot.along - static_cast<float>(2 * moved), spot.along, earlier_spots_);
      if (std::ranges::none_of(earlier_spots_, [&](auto one) {
            return spot.along - one.along > moved / 2 && spot.along - one.along < 2 * moved;
          }))
        continue;
      for (auto const trip : lines_.trips[i]) {
        auto const day = service_day(trip, report.time);
        if (!day || !feed_.services[feed_.trips[trip].service].runs_on(*day)) continue;
        double const cost = lateness({trip, *day}, {report.time, spot.along}) + 200 * spot.miss;
        if (cost < least) least = cost, best = {trip, *day};
      }
    }
  }
  if (best) begin(*best, from), follow(from);
  return best;
}

void matcher::begin(run which, position_report const& report) {
  if (track_.passages > 0) ended_.push_back(std::move(track_));
  auto const& trip = feed_.trips[which.trip];
  ++runs_begun_;
  reported_start_ = report.start_time;
  track_ = {which.trip, report.vehicle, which.day, trip.frequencies.empty() ? no_start : report.start_time,
            std::vector<track::passage>(trip.calls.size())};
  origin_ = geo::origin_of(which.day, clock_);
  last_ = stray_ = std::nullopt;
  strays_ = 0;
}

// Notes every edge of a stop that lies between the last place and this one.
void matcher::move_to(fix next) {
  auto const from = *std::exchange(last_, fix{next.time, std::max(next.along, last_->along)});
  if (next.along <= from.along || next.time - from.time > std::max(180.0, 4 * interval_)) return;
  auto const& edges = line();
  auto const time_at = [&](float along) {
    return from.time + static_cast<std::uint32_t>(std::lround((next.time - from.time) * double{along - from.along} /
                                                              (next.along - from.along)));
  };
  auto const is_crossed = [&](float along) { return along > from.along && along <= next.along; };
  for (std::size_t i = std::ranges::upper_bound(edges.departures, from.along) - edges.departures.begin();
       i < edges.stops.size() && edges.arrivals[i] <= next.along; ++i) {
    auto& stop = track_.stops[i];
    if (i > 0 && is_crossed(edges.arrivals[i])) stop.arrival = time_at(edges.arrivals[i]);
    if (i + 1 < edges.stops.size() && is_crossed(edges.departures[i])) stop.departure = time_at(edges.departures[i]);
    auto const passage = i == 0 ? stop.departure : stop.arrival;
    if (passage == 0 || stop.known != 0) continue;
    stop.known = next.time;
    ++track_.passages;
    auto const& trip = feed_.trips[track_.trip];
    if (track_.start_time == no_start && !trip.frequencies.empty()) {
      track_.start_time =
          run_start(trip, static_cast<double>(passage - origin_ - trip.calls[i].arrival + trip.calls[0].departure));
    }
  }
}

// For a report that does not follow from the last sound place. It is believed if there is nothing to lose, or once
// three in a row agree; going back then starts the run afresh, as after a drive to the first stop.
outcome matcher::anchor(position_report const& report) {
  line().find(report.place(), -far, far, spots_);
  if (spots_.empty()) return outcome::off_route;
  auto const follows = [&](route_line::spot one) {
    return stray_ && one.along > stray_->along - noise_metres &&
           one.along - stray_->along < top_speed * static_cast<float>(report.time - stray_->time);
  };
  bool const has_timetable = feed_.trips[track_.trip].frequencies.empty();
  auto const best = std::ranges::min(spots_, {}, [&](route_line::spot one) {
    return (follows(one) ? 0 : 1e5) + 300 * one.miss +
           (has_timetable ? lateness({track_.trip, track_.day}, {report.time, one.along}) : one.along / 10);
  });
  strays_ = follows(best) ? strays_ + 1 : 1;
  fix const here{report.time, best.along};
  auto const earlier = std::exchange(stray_, here);
  bool const is_back = last_ && here.along < last_->along;
  if (last_ && (track_.passages > 0 || !is_back) &&
      (strays_ < 3 || (is_back && track_.passages > 3 && last_->along - here.along < 300)))
    return outcome::jump;
  bool const has_earlier = strays_ > 1;
  if (is_back && track_.passages > 0) begin({track_.trip, track_.day}, report);
  last_ = has_earlier ? earlier : here;
  move_to(here);
  stray_.reset();
  return outcome::matched;
}

outcome matcher::follow(position_report const& report) {
  if (!last_) return anchor(report);
  float const seconds = static_cast<float>(report.time - last_->time), reach = noise_metres + top_speed * seconds;
  line().find(report.place(), last_->along - 2 * noise_metres, last_->along + reach, spots_);
  std::erase_if(spots_,
                [&](auto one) { return one.along < last_->along - noise_metres || one.along > last_->along + reach; });
  // With nothing to lose, a place far ahead may as well be the other end of a loop.
  if (spots_.empty() || (track_.passages == 0 && seconds > 600))
    return last_ = track_.passages == 0 && seconds > 600 ? std::nullopt : last_, anchor(report);
  auto const best =
      std::ranges::min(spots_, {}, [&](auto one) { return one.miss + 3 * std::abs(one.along - last_->along) / reach; });
  move_to({report.time, best.along});
  stray_.reset();
  return outcome::matched;
}

outcome matcher::add(position_report const& report) {
  if (before_ && report.time <= before_->time) return outcome::repeated;
  if (before_) interval_ *= report.time - before_->time > interval_ ? 1.05 : 1 / 1.05;
  before_ = report;
  if (report.trip == no_id) {
    bool const is_under_way =
        last_ && last_->along < line().arrivals.back() && report.time - last_->time < 600 && strays_ < 2;
    if (!is_under_way && !assign(report)) return outcome::no_trip;
    if (is_under_way) moved_from_ = report;
    return follow(report);
  }
  bool const is_same = report.trip == track_.trip && report.start_time == reported_start_ && last_ &&
                       report.time - last_->time < earliest_seconds;
  if (!is_same) {
    auto const day = lines_.of_trip[report.trip] != no_id ? service_day(report.trip, report.time) : std::nullopt;
    if (!day) return outcome::wrong_time;
    if (report.trip != track_.trip || *day != track_.day || report.start_time != reported_start_)
      begin({report.trip, *day}, report);
  }
  return follow(report);
}

std::vector<track> matcher::finish() {
  if (track_.passages > 0) ended_.push_back(std::move(track_));
  track_ = {};
  last_.reset();
  return std::exchange(ended_, {});
}

}  // namespace tripcast::eta
