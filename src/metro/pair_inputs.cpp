#include "metro/pair_inputs.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "learn/kernels.h"
#include "learn/linear_regression.h"

namespace tripcast::metro {
namespace {

using enum tracked_series::span;
constexpr std::size_t most_alike_days = 20;
constexpr float pair_prior = 6, station_prior = 30;

float against(float value, float usual, float prior) { return (std::max(value, 0.0F) + prior) / (usual + prior); }

}  // namespace

void pair_inputs::square::add_up(std::size_t stations) {
  rows.assign(stations, 0);
  columns.assign(stations, 0);
  for (std::size_t i = 0; i < stations; ++i) {
    rows[i] = std::reduce(&trips[i * stations], &trips[i * stations] + stations);
    for (std::size_t j = 0; j < stations; ++j) columns[j] += trips[i * stations + j];
  }
  total = std::reduce(rows.begin(), rows.end());
}

// The slot's own mean is noisy in small pairs. Neighbouring slots show where an origin's passengers go far better, so
// they are scaled to the slot's row and column sums and take over where there are few trips.
void pair_inputs::find_usual() {
  auto const& pairs = state_.pairs;
  std::size_t const per_day = known_.settings.clock.slots_per_day, opening = index_ - index_ % per_day;
  base_.trips.resize(stations_ * stations_);
  std::ranges::transform(pairs.recent(index_), pairs.steady(index_), base_.trips.begin(),
                         [](float a, float b) { return 0.3F * a + 0.7F * b; });
  base_.add_up(stations_);
  pooled_.trips.assign(base_.trips.size(), 1e-3F);
  for (std::size_t other = std::max(index_, opening + 2) - 2; other < std::min(index_ + 3, opening + per_day);
       ++other) {
    float const weight = other + 2 == index_ || other == index_ + 2 ? 0.3F : 1;
    std::ranges::transform(pooled_.trips, pairs.steady(other), pooled_.trips.begin(),
                           [=](float sum, float trips) { return sum + weight * trips; });
  }
  for (bool const by_row : {false, true}) {
    pooled_.add_up(stations_);
    auto factors = by_row ? base_.rows : base_.columns;
    for (std::size_t i = 0; i < stations_; ++i) factors[i] /= (by_row ? pooled_.rows[i] : pooled_.columns[i]) + 1e-12F;
    for (std::size_t i = 0; i < stations_; ++i) {
      for (std::size_t j = 0; j < stations_; ++j) pooled_.trips[i * stations_ + j] *= factors[by_row ? i : j];
    }
  }
  usual_.resize(base_.trips.size());
  for (std::size_t i = 0; i < stations_; ++i) {
    for (std::size_t j = 0, pair = i * stations_; j < stations_ && state_.is_open(i); ++j, ++pair) {
      float const trust = (pooled_.trips[pair] + 1) / (pooled_.trips[pair] + 7);
      usual_[pair] =
          state_.is_open(j) ? pooled_.trips[pair] + trust * (base_.trips[pair] - pooled_.trips[pair]) + 0.004F : 0;
    }
  }
}

// The weighted sum of some earlier slots; what the weights leave of 1 goes to the usual trips.
pair_inputs::square pair_inputs::earlier_slots(std::vector<std::pair<std::int64_t, float>> const& weights) const {
  square sum{base_.trips};
  float const rest = std::accumulate(weights.begin(), weights.end(), 1.0F,
                                     [](float left, auto const& one) { return left - one.second; });
  for (auto& trips : sum.trips) trips *= rest;
  for (auto const& [slot, weight] : weights) {
    for (auto const one : known_.at(slot)) sum.trips[one.origin * stations_ + one.destination] += weight * one.trips;
  }
  sum.add_up(stations_);
  return sum;
}

// A low-rank autoregression on live entries: the mix of earlier days whose departures from their mean best matches
// today's over the last few slots.
std::vector<std::pair<std::int64_t, float>> pair_inputs::analogue_weights(std::vector<std::int64_t> const& alike,
                                                                          std::int64_t now) const {
  auto const& clock = known_.settings.clock;
  if (alike.size() < 2) return {};
  learn::examples data{{0, alike.size()}};
  for (auto slot = now; slot > now - 4 && clock.day_of_slot(slot) == clock.day_of_slot(slot_); --slot) {
    std::vector<std::vector<float>> days{known_.flows.entries_at(clock.time_of(slot))};
    for (auto const other : alike) days.push_back(known_.flows.entries_at(clock.time_of(other - slot_ + slot)));
    if (std::ranges::any_of(days, &std::vector<float>::empty)) continue;
    for (std::size_t station = 0; station < stations_; ++station, ++data.x.rows) {
      float mean = 0;
      for (auto const& one : std::span(days).subspan(1)) mean += one[station] / static_cast<float>(alike.size());
      for (auto const& one : std::span(days).subspan(1)) data.x.values.push_back(one[station] - mean);
      data.y.push_back(days[0][station] - mean);
      data.weight.push_back(std::pow(0.6F, static_cast<float>(now - slot)) / (mean + 5));
    }
  }
  if (data.size() == 0) return {};
  auto const mix = learn::fit_least_squares(data, 0.2);
  float const mean = std::reduce(mix.begin(), mix.end()) / static_cast<float>(mix.size());
  std::vector<std::pair<std::int64_t, float>> weights;
  weights.reserve(mix.size());
  for (std::size_t i = 0; i < mix.size(); ++i) weights.emplace_back(alike[i], mix[i] - mean);
  return weights;
}

void pair_inputs::describe_stations() {
  auto const& entries = state_.entries;
  auto const& exits = state_.exits;
  by_origin_ = {stations_, origin_ratios + network_ratios};
  by_destination_ = {stations_, destination_ratios};
  auto const recent_over_steady = [&](tracked_series const& series, std::size_t i) {
    return against(series.recent(index_)[i], series.steady(index_)[i], station_prior);
  };
  for (std::size_t i = 0; i < stations_; ++i) {
    auto const row = [&](square const& other) { return against(other.rows[i], base_.rows[i], station_prior); };
    auto const column = [&](square const& other) { return against(other.columns[i], base_.columns[i], station_prior); };
    auto const in = [&](tracked_series::span over, float prior = station_prior) {
      return entries.ratio(over, i, prior);
    };
    auto const out = [&](tracked_series::span over) { return exits.ratio(over, i, station_prior); };
    std::array<float, origin_ratios + network_ratios> const origin{
        in(last),
        in(last, 400),
        in(before_last),
        in(fast),
        in(middling),
        in(day),
        out(fast),
        out(middling),
        recent_over_steady(entries, i),
        row(latest_),
        row(weekday_),
        row(analogue_),
        entries.ratio(last, stations_, station_prior),
        entries.ratio(middling, stations_, station_prior),
        against(latest_.total, base_.total, station_prior),
        against(weekday_.total, base_.total, station_prior),
        against(analogue_.total, base_.total, station_prior)};
    std::array<float, destination_ratios> const destination{
        out(last),       out(fast),        out(day),         in(middling), recent_over_steady(exits, i),
        column(latest_), column(weekday_), column(analogue_)};
    std::ranges::copy(origin, by_origin_.row(i));
    std::ranges::copy(destination, by_destination_.row(i));
  }
}

// One outing of a school class raises a pair's mean for weeks.
void pair_inputs::measure_scatter(std::vector<std::int64_t> const& alike) {
  auto const& base = base_.trips;
  trip_square roots(base.size()), trips(base.size());
  std::ranges::transform(base, roots.begin(), [](float mean) { return std::sqrt(mean + 1); });
  surges_ = scatter_ = trips;
  for (auto const slot : alike) {
    std::ranges::fill(trips, 0);
    for (auto const one : known_.at(slot)) trips[one.origin * stations_ + one.destination] = one.trips;
    for (std::size_t pair = 0; pair < base.size(); ++pair) {
      float const over = trips[pair] - base[pair], beyond = over - 2 * roots[pair];
      surges_[pair] += (beyond + std::abs(beyond)) / 2, scatter_[pair] += std::abs(over);
    }
  }
  float const days = std::max(1.0F, static_cast<float>(alike.size()));
  for (std::size_t pair = 0; pair < base.size(); ++pair) surges_[pair] /= days, scatter_[pair] /= days * roots[pair];
}

pair_inputs::pair_inputs(observed const& known, live_state const& state, std::int64_t now, int horizon)
    : known_(known),
      state_(state),
      slot_(now + horizon),
      stations_(known.stations()),
      index_(state.kind_and_slot(slot_)) {
  find_usual();
  int const per_day = known.settings.clock.slots_per_day;
  std::vector<std::int64_t> alike;
  std::vector<std::pair<std::int64_t, float>> latest, weekday;
  for (auto slot = slot_ - per_day; slot >= known.first_slot() && alike.size() < most_alike_days; slot -= per_day) {
    if (slot > now - known.settings.delay_slots || known.is_day_off(slot) != known.is_day_off(slot_) ||
        known.at(slot).empty())
      continue;
    if (alike.empty()) latest.emplace_back(slot, 1);
    if ((slot_ - slot) % (7 * per_day) == 0) weekday.emplace_back(slot, 0);
    alike.push_back(slot);
  }
  for (auto& [slot, weight] : weekday) weight = 1 / (static_cast<float>(weekday.size()) + 0.5F);
  latest_ = earlier_slots(latest);
  weekday_ = earlier_slots(weekday);
  analogue_ = earlier_slots(analogue_weights(alike, now));
  describe_stations();
  measure_scatter(alike);
}

learn::input_matrix pair_inputs::of(std::span<std::uint32_t const> pairs) const {
  learn::input_matrix x(pairs.size(), count);
  auto const& seen = state_.pairs;
  auto const recent = seen.recent(index_), steady = seen.steady(index_);
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    std::size_t const pair = pairs[i], origin = pair / stations_, destination = pair % stations_,
                      back = destination * stations_ + origin;
    float const base = base_.trips[pair];
    std::array<float, pair_ratios> const own{against(pooled_.trips[pair], base, 1),
                                             against(recent[pair], steady[pair], pair_prior),
                                             against(latest_.trips[pair], base, 5 * pair_prior),
                                             against(weekday_.trips[pair], base, 5 * pair_prior),
                                             against(analogue_.trips[pair], base, pair_prior),
                                             seen.ratio(last, pair, 5 * pair_prior),
                                             seen.ratio(fast, pair, pair_prior),
                                             seen.ratio(fast, pair, 10 * pair_prior),
                                             seen.ratio(middling, pair, 5 * pair_prior),
                                             seen.ratio(day, pair, pair_prior),
                                             seen.ratio(day, pair, 30 * pair_prior),
                                             seen.ratio(middling, back, 5 * pair_prior),
                                             seen.ratio(day, back, 10 * pair_prior)};
    float* next = std::ranges::copy(own, x.row(i)).out;
    next = std::copy_n(by_origin_.row(origin), origin_ratios + network_ratios, next);
    next = std::copy_n(by_destination_.row(destination), destination_ratios, next);
    next[0] = usual_[pair], next[1] = next[2] = 1;
    x.row(i)[scatter_column] = against(base - surges_[pair], base, 3);
    x.row(i)[scatter_column + 1] = scatter_[pair] + 0.3F;
  }
  learn::log_in_place(x.values);
  auto const& clock = known_.settings.clock;
  auto const hour = static_cast<float>(clock.hour_of_slot(slot_));
  auto const weekday = static_cast<float>(known_.days.weekday_like(clock.day_of_slot(slot_)));
  for (std::size_t i = 0; i < pairs.size(); ++i) x.row(i)[hour_column] = hour, x.row(i)[weekday_column] = weekday;
  return x;
}

}  // namespace tripcast::metro
