#include "eta/live/tracker.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "core/parallel.h"
#include "eta/live/between_stops.h"
#include "io/gtfs.h"

namespace tripcast::eta {
namespace {

constexpr int most_seconds_ahead = 60, most_seconds_old = 900, forget_seconds = 8 * seconds_per_hour;
constexpr int longest_layover_seconds = 2 * seconds_per_hour;
constexpr std::size_t longest_id = 200, batch_rows = 4096;

// An id that the feed lacks gets the index past its last.
id_index index_in(id_pool const& ids, std::string const& id) {
  return id.empty() ? no_id : std::min(ids.find(id), static_cast<id_index>(ids.size()));
}

}  // namespace

tracker::tracker(geo::timetable const& feed, route_lines const& lines, model const& fitted, tracker_limits limits)
    : feed_(feed),
      lines_(lines),
      model_(fitted),
      limits_(limits),
      runs_(feed, *fitted.history),
      trip_ranks_(id_pool(feed.trip_ids).sort()) {}

std::expected<tracker::accepted, std::string_view> tracker::accept(io::vehicle_position const& position,
                                                                   std::uint32_t now) {
  auto report = checked_report(feed_, position.time, index_in(feed_.trip_ids, position.trip),
                               index_in(feed_.route_ids, position.route),
                               io::parse_service_time(position.start_time).value_or(no_start), position.place);
  if (!report) return std::unexpected(report.error());
  if (position.time > std::int64_t{now} + most_seconds_ahead) return std::unexpected("from the future");
  if (position.time < std::int64_t{now} - most_seconds_old) return std::unexpected("too old");
  if (position.vehicle.empty() || position.vehicle.size() > longest_id) return std::unexpected("no sound vehicle id");
  auto found = index_of_.find(position.vehicle);
  if (found == index_of_.end()) {
    if (index_of_.size() >= limits_.most_vehicles) return std::unexpected("too many vehicles");
    if (unused_.empty()) unused_.push_back(static_cast<id_index>(vehicles_.size())), vehicles_.emplace_back();
    found = index_of_.emplace(position.vehicle, unused_.back()).first;
    unused_.pop_back();
    vehicles_[found->second] = {.follower = std::make_unique<matcher>(feed_, lines_),
                                .view{.vehicle = position.vehicle}};
    runs_.links.forget_vehicle(found->second);
  }
  report->vehicle = found->second;
  report->time = std::min(report->time, now);  // a clock that is a little fast
  return accepted{*report, position.time};
}

void tracker::write_until(vehicle& own, std::size_t end) {
  auto const calls = runs_.table.calls_of(runs_.table.runs[own.run]);
  for (auto const& view = own.view; own.written < end; ++own.written) {
    auto const& call = calls[own.written];
    observed.emplace_back(view.trip, view.day, view.start_time, view.vehicle, own.written, call.time, call.known,
                          call.due);
  }
}

void tracker::close_run(vehicle& own) {
  if (own.run == no_run) return;
  if (own.written > 0) write_until(own, own.view.calls.size());
  if (own.view.passages > 0) {
    refresh(own);
    auto& ended = left_.emplace_back(own.view);
    ended.state = outlook::stage::left;
    ended.calls.resize(ended.next);
  }
  closing_.push_back(std::exchange(own.run, no_run));
}

void tracker::open_run(id_index index) {
  auto& own = vehicles_[index];
  auto const& track = own.follower->current();
  close_run(own);
  auto const outlook_of = [&](id_index trip, int start_time) {
    return outlook{.trip = trip,
                   .day = track.day,
                   .start_time = start_time,
                   .vehicle = own.view.vehicle,
                   .calls = std::vector<arrival_forecast>(feed_.trips[trip].calls.size())};
  };
  own.view = outlook_of(track.trip, track.start_time);
  own.run = runs_.open(own.view, index);
  own.runs_begun = own.follower->runs_begun();
  own.written = own.issued = 0;
  own.plan = runs_.plan(own.run);
  own.forecast.assign(own.view.calls.size(), {});
  own.promises.assign(own.view.calls.size(), {});
  own.next_trip.reset();
  auto const after = runs_.trip_after(track.trip, track.day);
  if (!after ||
      due_seconds(feed_.trips[*after], 0) > feed_.trips[track.trip].calls.back().arrival + longest_layover_seconds)
    return;
  own.next_trip = outlook_of(*after, no_start);
  own.next_trip->state = outlook::stage::next_trip;
  auto const run = runs_.open(*own.next_trip, index);
  own.next_plan = runs_.plan(run);
  runs_.close(run);
}

void tracker::match(accepted const& one, std::vector<live_links::event>& events) {
  auto& own = vehicles_[one.report.vehicle];
  auto const fate = one.reported > own.reported ? own.follower->add(one.report) : outcome::repeated;
  own.reported = std::max(own.reported, one.reported);
  ++fates[outcome_names.at(std::to_underlying(fate))];
  own.follower->drop_ended();
  auto const& track = own.follower->current();
  if (own.runs_begun != own.follower->runs_begun() || own.view.start_time != track.start_time)
    open_run(one.report.vehicle);
  if (fate != outcome::matched || own.run == no_run) return;
  own.view.updated = one.report.time;
  own.view.place = one.report.place();
  own.along = own.follower->along();
  auto const first = runs_.table.runs[own.run].first;
  for (std::size_t i = 0; i < track.stops.size() && own.view.passages < track.passages; ++i) {
    auto& call = runs_.table.calls[first + i];
    if (track.stops[i].known == 0 || call.known != 0) continue;
    call.time = i == 0 ? track.stops[i].departure : track.stops[i].arrival;
    call.known = std::max(track.stops[i].known, runs_.links.now());
    events.push_back({call.known, static_cast<std::uint32_t>(own.run), static_cast<std::uint32_t>(first + i)});
    accuracy.judge(own.promises[i], call.time);
    write_until(own, i + 1);
    ++own.view.passages;
  }
}

void tracker::forecast_passages(std::span<forecast_batch const> batches, run_context const& context) {
  std::vector<std::vector<arrival_forecast>> made(batches.size());
  parallel_for(context, batches.size(),
               [&](std::size_t i) { made[i] = model_.forecast(runs_.table, batches[i], 0.5); });
  for (auto const& [batch, rows] : std::views::zip(batches, made)) {
    for (auto const& one : batch.forecasts) {
      auto& own = vehicles_[runs_.table.runs[one.run].vehicle];
      if (own.run != one.run) continue;
      std::ranges::copy_backward(std::span(rows).subspan(one.first, one.end - one.first), own.forecast.end());
      own.issued = runs_.table.calls[one.call].known;
    }
  }
}

void tracker::refresh(vehicle& own) const {
  auto& view = own.view;
  auto const& line = lines_.lines[lines_.of_trip[view.trip]];
  auto const calls = runs_.table.calls_of(runs_.table.runs[own.run]);
  view.next = own.along < line.departures[0]
                  ? 0
                  : std::upper_bound(line.arrivals.begin() + 1, line.arrivals.end(), own.along) - line.arrivals.begin();
  view.is_at_stop = view.next == 0 || own.along < line.departures[view.next - 1];
  for (std::size_t i = 0; i < view.next; ++i) view.calls[i] = {calls[i].time, calls[i].time, calls[i].time};
  if (view.next < calls.size()) {
    bool const is_fresh = own.issued >= view.updated;
    auto elapsed = own.plan;
    for (auto i = view.next; i < calls.size() && own.issued != 0; ++i)
      elapsed[i] = seconds_from(own.issued, own.forecast[i].arrival);
    if (is_fresh) {
      std::ranges::copy_backward(own.forecast | std::views::drop(view.next), view.calls.end());
    } else if (view.next == 0) {
      forecast_from(view, std::max(view.updated, calls[0].due), elapsed, model_.errors);
    } else {
      forecast_from(view,
                    next_passage(view, line, own.along, own.forecast[view.next].arrival,
                                 runs_.links.likely_seconds(runs_.table.runs[own.run].first + view.next)),
                    elapsed, model_.errors);
    }
  }
  for (auto i = view.next; i < calls.size(); ++i) rolling_accuracy::note(own.promises[i], view.calls[i], view.updated);
  if (!own.next_trip) return;
  constexpr int turn_seconds = 30;
  auto& after = *own.next_trip;
  after.updated = view.updated;
  auto const free_at = view.next < calls.size() ? view.calls.back().arrival + turn_seconds : view.updated;
  forecast_from(
      after,
      static_cast<double>(std::max<epoch_seconds>(free_at, after.origin + due_seconds(feed_.trips[after.trip], 0))),
      own.next_plan, model_.errors);
}

void tracker::forget_silent(std::uint32_t now) {
  // When the fleet is at its limit, the silent make room sooner.
  auto const oldest =
      std::int64_t{now} - (index_of_.size() >= limits_.most_vehicles ? most_seconds_old : forget_seconds);
  std::erase_if(index_of_, [&](auto const& entry) {
    auto& own = vehicles_[entry.second];
    if (own.reported >= oldest) return false;
    close_run(own);
    own = {};
    unused_.push_back(entry.second);
    return true;
  });
  std::erase_if(left_, [&](outlook const& one) {
    return one.next == 0 || one.origin + due_seconds(feed_.trips[one.trip], one.next - 1) < now;
  });
}

void tracker::add(std::span<io::vehicle_position const> positions, std::uint32_t now, run_context const& context) {
  forget_silent(now);
  accuracy.fade_to(now);
  std::vector<accepted> reports;
  for (auto const& position : positions) {
    if (auto const one = accept(position, now)) {
      reports.push_back(*one);
    } else {
      ++fates[one.error()];
    }
  }
  std::ranges::sort(reports, {}, [](accepted const& one) {
    return std::tuple(one.reported, one.report.vehicle, one.report.trip, one.report.lat, one.report.lon);
  });
  std::vector<forecast_batch> batches(1);
  std::vector<live_links::event> events;
  std::vector<std::pair<std::size_t, std::size_t>> origins;
  auto const are_together = [](accepted const& a, accepted const& b) { return a.report.time == b.report.time; };
  for (auto const together : reports | std::views::chunk_by(are_together)) {
    events.clear();
    for (auto const& one : together) match(one, events);
    if (events.empty()) continue;
    // In the order of an arrivals table, as a replay sees them.
    std::ranges::stable_sort(events, {}, [&](live_links::event const& one) {
      return std::tuple(runs_.table.runs[one.run].day, trip_ranks_[runs_.table.runs[one.run].trip]);
    });
    runs_.links.observe_all(events, origins);
    for (auto const& [run, call] : origins) {
      if (batches.back().x.rows >= batch_rows) batches.emplace_back();
      runs_.links.add_forecast(run, call, batches.back());
    }
  }
  if (batches[0].x.rows > 0) forecast_passages(batches, context);
  for (auto const run : std::exchange(closing_, {})) runs_.close(run);
  std::vector moved(std::from_range,
                    reports | std::views::transform([](auto const& one) { return one.report.vehicle; }));
  std::ranges::sort(moved);
  moved.erase(std::ranges::unique(moved).begin(), moved.end());
  parallel_blocks(context, moved.size(), 256, [&](std::size_t begin, std::size_t end) {
    for (auto i = begin; i < end; ++i) {
      if (auto& own = vehicles_[moved[i]]; own.run != no_run && own.view.updated != 0) refresh(own);
    }
  });
}

std::vector<outlook> tracker::outlooks(std::uint32_t now) const {
  std::vector<outlook const*> shown;
  shown.reserve(left_.size() + 2 * vehicles_.size());
  for (auto const& one : left_) shown.push_back(&one);
  for (auto const& own : vehicles_) {
    if (own.run == no_run || std::int64_t{now} - own.view.updated > limits_.expiry_seconds) continue;
    if (own.view.start_time == no_start && !feed_.trips[own.view.trip].frequencies.empty())
      continue;  // has no name yet
    shown.push_back(&own.view);
    if (own.next_trip) shown.push_back(&*own.next_trip);
  }
  // Of two vehicles on one run, the one that has been seen to serve more of it.
  std::ranges::sort(shown, {}, [](outlook const* one) {
    return std::tuple(one->run(), one->state, ~one->passages, std::string_view(one->vehicle));
  });
  shown.erase(std::ranges::unique(shown, {}, &outlook::run).begin(), shown.end());
  return {std::from_range, shown | std::views::transform([](outlook const* one) { return *one; })};
}

}  // namespace tripcast::eta
