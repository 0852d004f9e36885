#include "eta/live_links.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/partitions.h"
#include "core/statistics.h"

namespace tripcast::eta {
namespace {

constexpr float recent_memory = 2400, lasting_memory = 40'000, stale_seconds = 7200;

}  // namespace

void live_links::fading::add(float value, float its_weight, std::uint32_t now, float memory) {
  float const kept = std::exp(std::max(-30.0F, seconds_from(now, time) / memory));
  *this = {kept * sum + value, kept * weight + its_weight, now};
}

float live_links::fading::mean(std::uint32_t now, float memory, float prior_weight) const {
  float const kept = std::exp(std::max(-30.0F, seconds_from(now, time) / memory));
  return kept * sum / (kept * weight + prior_weight);
}

live_links::live_links(run_table const& table, std::vector<expectation> expected)
    : table_(table),
      expected_(std::move(expected)),
      clock_(table.timezone),
      route_links_(table.calls.size()),
      any_(table.links.size() + table.stops.size()),
      runs_(table.runs.size()),
      vehicles_(table.vehicles.size()),
      flows_(table.links.size()),
      entered_(table.links.size()) {
  for (std::uint32_t run = 0; run < table.runs.size(); ++run) {
    find_route_links(run);
    for (auto call = static_cast<std::uint32_t>(table.runs[run].first); call < table.runs[run].end; ++call) {
      if (table.calls[call].known != 0) events_.push_back({table.calls[call].known, run, call});
    }
  }
  radix_sort(events_, [](event const& one) { return one.known; });
}

void live_links::find_route_links(std::size_t run) {
  for (auto call = table_.runs[run].first; call < table_.runs[run].end; ++call) {
    auto const& own = table_.calls[call];
    auto const key =
        std::uint64_t{table_.runs[run].route} << 32 | (own.link != no_id ? own.link : table_.links.size() + own.stop);
    route_links_[call] = route_link_of_.try_emplace(key, route_link_of_.size()).first->second;
  }
  by_route_.resize(route_link_of_.size());
  delays_.resize(by_route_.size());
}

void live_links::open_run(std::size_t run, std::span<expectation const> expected) {
  expected_.resize(table_.calls.size());
  route_links_.resize(table_.calls.size());
  runs_.resize(table_.runs.size());
  runs_[run] = {};
  std::ranges::copy(expected, &expected_[table_.runs[run].first]);
  find_route_links(run);
}

void live_links::forget_vehicle(id_index vehicle) {
  vehicles_.resize(std::max<std::size_t>(vehicles_.size(), vehicle + 1));
  vehicles_[vehicle] = {};
}

void live_links::restore_link(id_index link, link_state const& state) {
  any_[link] = state;
  now_ = std::max(now_, state.last_known);
}

float live_links::likely_seconds(std::size_t call) const {
  return std::max(0.0F, expected_[call].usual + expected_[call].trip_excess +
                            any_[table_.calls[call].link].lasting.mean(now_, lasting_memory, 5));
}

// The link that ends at `call`, once both its ends are known.
void live_links::observe_link(event const& one, std::size_t call) {
  auto const& run = table_.runs[one.run];
  if (call == run.first || call == run.end || std::isnan(table_.took(call))) return;
  float const usual = expected_[call].usual, excess = std::min(table_.took(call) - usual, 20 * std::sqrt(usual + 30));
  for (auto* state : {&any_[table_.calls[call].link], &by_route_[route_links_[call]]}) {
    state->recent.add(excess, 1, now_, recent_memory);
    state->lasting.add(excess, 1, now_, lasting_memory);
    state->last_excess = excess;
    state->last_known = now_;
  }
  runs_[one.run].whole.add(excess, usual, now_, stale_seconds);
  runs_[one.run].recent.add(excess, usual, now_, 400);
  network_.add(excess, usual, now_, recent_memory);
  if (run.vehicle != no_id) vehicles_[run.vehicle].add(excess, usual, now_, lasting_memory / 2);
}

void live_links::observe(event const& one) {
  auto const& own = table_.calls[one.call];
  auto const& run = table_.runs[one.run];
  if (one.call > run.first && table_.calls[one.call - 1].known <= now_) observe_link(one, one.call);
  if (one.call + 1 < run.end && table_.calls[one.call + 1].known < now_) observe_link(one, one.call + 1);
  for (auto* state : {&any_[table_.links.size() + own.stop], &by_route_[route_links_[one.call]]}) {
    state->passed = {std::max(own.time, state->passed[0]),
                     std::max(state->passed[1], std::min(own.time, state->passed[0]))};
  }
  auto& delays = delays_[route_links_[one.call]];
  delays = {own.due != 0 ? seconds_from(own.due, own.time) : 0, delays[0]};
  auto& furthest = runs_[one.run].furthest;  // one past it
  if (one.call < furthest) return;
  if (furthest > 0) std::erase(entered_[table_.calls[furthest].link], table_.calls[furthest - 1].time);
  furthest = one.call + 1;
  if (furthest == run.end) return;
  auto& entered = entered_[table_.calls[furthest].link];
  std::erase_if(entered, [&](std::uint32_t time) { return now_ - time > longest_link_seconds; });
  entered.push_back(own.time);
}

void live_links::observe_all(std::span<event const> together,
                             std::vector<std::pair<std::size_t, std::size_t>>& origins) {
  now_ = together[0].known;
  for (; next_flow_ < table_.flows.size() && table_.flows[next_flow_].time <= now_; ++next_flow_)
    flows_[table_.flows[next_flow_].link] = table_.flows[next_flow_];
  for (auto const& one : together) observe(one);
  origins.clear();
  for (auto const& one : together) {
    if (runs_[one.run].furthest == one.call + 1 && one.call + 1 < table_.runs[one.run].end)
      origins.emplace_back(one.run, one.call);
  }
}

bool live_links::advance(std::vector<std::pair<std::size_t, std::size_t>>& origins) {
  auto const first = next_;
  while (next_ < events_.size() && events_[next_].known == events_[first].known) ++next_;
  if (next_ > first) observe_all(std::span(events_).subspan(first, next_ - first), origins);
  return next_ > first;
}

void live_links::add_forecast(std::size_t run_index, std::size_t call, forecast_batch& batch) {
  using enum forecast_batch::input;
  auto const& run = table_.runs[run_index];
  auto const& from = table_.calls[call];
  auto const headway = [&](link_state const& state) {
    return std::clamp(seconds_from(state.passed[state.passed[0] == from.time ? 1 : 0], from.time), 0.0F, 3600.0F);
  };
  auto const last = [&](link_state const& state) {
    return seconds_from(state.last_known, now_) < stale_seconds ? state.last_excess : 0;
  };
  std::array<float, inputs> own{};
  own[hour] = static_cast<float>(second_of_day(clock_.to_local(now_))) / seconds_per_hour;
  own[clock_sine] = std::sin(own[hour] * std::numbers::pi_v<float> / 12),
  own[clock_cosine] = std::cos(own[hour] * std::numbers::pi_v<float> / 12);
  own[weekday] = static_cast<float>(weekday_of(run.day)), own[is_weekend] = own[weekday] > 4 ? 1 : 0;
  bool const has_previous = call > run.first && table_.calls[call - 1].known <= now_;
  own[previous_link] =
      has_previous ? std::min(or_else(table_.took(call) / std::max(expected_[call].usual, 1.0F), 1.0F), 4.0F) : 1;
  own[own_pace] = runs_[run_index].whole.mean(now_, stale_seconds, 600),
  own[recent_pace] = runs_[run_index].recent.mean(now_, 400, 200);
  own[vehicle_pace] = run.vehicle != no_id ? vehicles_[run.vehicle].mean(now_, lasting_memory / 2, 3000) : 0;
  own[network_pace] = network_.mean(now_, recent_memory, 3000);
  own[headway_route] = headway(by_route_[route_links_[call]]),
  own[headway_any] = headway(any_[table_.links.size() + from.stop]);
  own[delay] = from.due != 0 ? std::clamp(seconds_from(from.due, from.time), -1800.0F, 3600.0F) : 0;
  // A vehicle that is later than the one ahead finds more passengers waiting, and falls further behind.
  auto const [own_delay, leader_delay] = delays_[route_links_[call]];
  own[delay_to_leader] = own[headway_route] < 3600 ? std::clamp(own_delay - leader_delay, -300.0F, 300.0F) : 0;
  own[since] = seconds_from(from.time, now_), own[stops_behind] = static_cast<float>(call - run.first);

  batch.forecasts.push_back({run_index, call, batch.x.rows, batch.x.rows + run.end - call - 1});
  batch.x.rows = batch.forecasts.back().end;
  float travel = 0;
  for (auto next = call + 1; next < run.end; ++next) {
    auto const &to = table_.calls[next], &before = table_.calls[next - 1];
    auto const &any = any_[to.link], &route = by_route_[route_links_[next]];
    // A vehicle that is early at a timepoint waits there.
    if (next > call + 1 && before.is_timepoint) own[holding] = std::max(own[holding], own[slack]);
    travel += own[usual] = expected_[next].usual;
    own[trip_excess] = expected_[next].trip_excess;
    own[last_route] = last(route), own[weighted_route] = route.recent.mean(now_, recent_memory, 1);
    own[last_any] = last(any), own[weighted_any] = any.recent.mean(now_, recent_memory, 1),
    own[lasting_any] = any.lasting.mean(now_, lasting_memory, 5);
    own[flow_excess] =
        seconds_from(flows_[to.link].time, now_) < longest_link_seconds ? flows_[to.link].seconds - own[usual] : 0;
    own[vehicles] = static_cast<float>(std::ranges::count_if(entered_[to.link], [&](std::uint32_t time) {
      return time != from.time && seconds_from(time, now_) < 3 * own[usual] + 120;
    }));
    own[leader_age] = std::clamp(seconds_from(route.passed[0], from.time) + travel, 0.0F, stale_seconds);
    bool const has_timetable = to.due != 0 && before.due != 0 && from.due != 0;
    own[timetable_excess] =
        has_timetable ? std::clamp(seconds_from(before.due, to.due) - own[usual], -1800.0F, 1800.0F) : 0;
    own[slack] = has_timetable ? std::clamp(seconds_from(from.time, to.due) - travel, -3600.0F, 3600.0F) : 0;
    own[delay_to_usual] = has_timetable ? own[slack] + expected_[next].delay : 0;
    own[is_first_link] = next == call + 1 ? 1 : 0, own[stops_left] = static_cast<float>(run.end - next - 1);
    own[stops_ahead] = static_cast<float>(next - call), own[own_usual] = own[usual];
    own[usual_delay_gain] = expected_[next].delay - expected_[call].delay;
    batch.x.values.insert(batch.x.values.end(), own.begin(), own.end());
  }
}

}  // namespace tripcast::eta
