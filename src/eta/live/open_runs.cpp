#include "eta/live/open_runs.h"

#include <algorithm>

namespace tripcast::eta {
namespace {

std::uint64_t key_of(id_index from, id_index to) { return std::uint64_t{from} << 32 | to; }

}  // namespace

run_table open_runs::empty_table() {
  run_table made{.timezone = feed_.timezone, .trips = feed_.trip_ids, .stops = feed_.stop_ids};
  for (auto const& trip : feed_.trips) {
    for (auto const& [from, to] : trip.calls | std::views::pairwise) {
      if (link_of_.try_emplace(key_of(from.stop, to.stop), made.links.size()).second)
        made.links.emplace_back(from.stop, to.stop);
    }
  }
  return made;
}

open_runs::open_runs(geo::timetable const& feed, link_history const& history)
    : feed_(feed), history_(history), table(empty_table()), links(table, {}), binding_(history.bind(table)) {
  for (id_index trip = 0; trip < feed.trips.size(); ++trip) {
    auto const& own = feed.trips[trip];
    if (own.block != no_id && !own.calls.empty() && own.frequencies.empty()) blocks_[own.block].push_back(trip);
  }
  for (auto& [block, trips] : blocks_)
    std::ranges::stable_sort(trips, {}, [&](id_index trip) { return due_seconds(feed.trips[trip], 0); });
}

std::size_t open_runs::open(outlook& view, id_index vehicle) {
  auto const& trip = feed_.trips[view.trip];
  auto& free = closed_[trip.calls.size()];
  if (free.empty()) {
    free.push_back(table.runs.size());
    table.runs.push_back({.first = table.calls.size(), .end = table.calls.size() + trip.calls.size()});
    table.calls.resize(table.runs.back().end);
  }
  auto const index = free.back();
  free.pop_back();
  auto& run = table.runs[index];
  run = {view.day, view.trip, no_id, trip.route, vehicle, run.first, run.end};
  view.origin = geo::origin_of(view.day, binding_.clock) +
                (view.start_time != no_start ? view.start_time - due_seconds(trip, 0) : 0);
  for (auto const& [i, call] : trip.calls | std::views::enumerate) {
    table.calls[run.first + i] = {.sequence = call.sequence,
                                  .stop = call.stop,
                                  .link = i == 0 ? no_id : link_between(trip.calls[i - 1].stop, call.stop),
                                  .due = static_cast<std::uint32_t>(view.origin + due_seconds(trip, i)),
                                  .is_timepoint = call.is_timepoint};
  }
  history_.expect_run(table, run, binding_, expected_);
  links.open_run(index, std::span(expected_).subspan(run.first, trip.calls.size()));
  return index;
}

void open_runs::close(std::size_t run) { closed_[table.calls_of(table.runs[run]).size()].push_back(run); }

std::vector<float> open_runs::plan(std::size_t run) const {
  std::vector<float> seconds{0};
  for (auto call = table.runs[run].first + 1; call < table.runs[run].end; ++call)
    seconds.push_back(seconds.back() + links.likely_seconds(call));
  return seconds;
}

std::optional<id_index> open_runs::trip_after(id_index trip, epoch_day day) const {
  auto const block = blocks_.find(feed_.trips[trip].block);
  if (block == blocks_.end()) return std::nullopt;
  auto const next = std::ranges::find_if(block->second, [&](id_index other) {
    auto const& own = feed_.trips[other];
    return other != trip && due_seconds(own, 0) >= feed_.trips[trip].calls.back().arrival &&
           feed_.services[own.service].runs_on(day);
  });
  return next != block->second.end() ? std::optional(*next) : std::nullopt;
}

id_index open_runs::link_between(id_index from, id_index to) const {
  auto const found = link_of_.find(key_of(from, to));
  return found != link_of_.end() ? found->second : no_id;
}

}  // namespace tripcast::eta
