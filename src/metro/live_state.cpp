#include "metro/live_state.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace tripcast::metro {

tracked_series::tracked_series(std::size_t size, int slots_per_day)
    : size_(size), recent_(2 * slots_per_day * size), steady_(recent_.size()) {
  auto const keep = [&](float share_of_day) {
    return std::exp(-1 / (share_of_day * static_cast<float>(slots_per_day)));
  };
  keeps_ = {0, 0, keep(0.06F), keep(0.25F), keep(1.2F)};
  seen_.fill(std::vector<float>(size));
  usual_ = seen_;
}

void tracked_series::observe(std::size_t kind_and_slot, std::span<float const> values, std::span<float const> rates,
                             std::span<float const> expected) {
  seen_[last].swap(seen_[before_last]);
  usual_[last].swap(usual_[before_last]);
  for (auto const over : {last, fast, middling, day}) {
    float* __restrict const seen = seen_[over].data();
    float* __restrict const usual = usual_[over].data();
    float const keep = keeps_[over];
    for (std::size_t i = 0; i < size_; ++i)
      seen[i] = keep * seen[i] + values[i] + 1e-20F, usual[i] = keep * usual[i] + expected[i] + 1e-20F;
  }
  float* __restrict const recent = &recent_[kind_and_slot * size_];
  float* __restrict const steady = &steady_[kind_and_slot * size_];
  for (std::size_t i = 0; i < size_; ++i) {
    recent[i] += std::max(0.25F, rates[i]) * (values[i] - recent[i]) + 1e-20F;  // the last term keeps denormals away
    steady[i] += std::max(0.05F, rates[i]) * (values[i] - steady[i]) + 1e-20F;
  }
}

live_state::live_state(observed const& known)
    : pairs(known.stations() * known.stations(), known.settings.clock.slots_per_day),
      entries(known.stations() + 1, known.settings.clock.slots_per_day),
      exits(known.stations(), known.settings.clock.slots_per_day),
      known_(known),
      now_(known.first_slot() - 1),
      days_seen_(2 * known.settings.clock.slots_per_day),
      is_open_(known.stations()),
      matrix_days_(days_seen_.size() * known.stations()),
      entry_days_(matrix_days_) {}

std::size_t live_state::own_index(std::int64_t slot) const {
  int const per_day = known_.settings.clock.slots_per_day;
  return (known_.is_day_off(slot) ? per_day : 0) + slot % per_day;
}

std::size_t live_state::kind_and_slot(std::int64_t slot) const {
  auto const own = own_index(slot);
  return days_seen_[own] > 0 ? own : (own + days_seen_.size() / 2) % days_seen_.size();
}

std::vector<float> live_state::station_rates(std::vector<std::uint16_t>& days_open, std::size_t index) const {
  std::vector<float> rates(is_open_.size(), 1);
  for (std::size_t i = 0; i < rates.size(); ++i) {
    if (is_open(i)) rates[i] = 1 / static_cast<float>(++days_open[index * rates.size() + i]);
  }
  return rates;
}

namespace {

std::vector<float> blend(tracked_series const& series, std::size_t index) {
  std::vector<float> expected(series.recent(index).size());
  std::ranges::transform(series.recent(index), series.steady(index), expected.begin(),
                         [](float a, float b) { return (a + b) / 2; });
  return expected;
}

}  // namespace

void live_state::observe_entries(std::int64_t slot) {
  auto values = known_.flows.entries_at(known_.settings.clock.time_of(slot));
  if (values.empty()) return;
  for (std::size_t i = 0; i < values.size(); ++i) is_open_[i] |= values[i] > 0 ? 1 : 0;
  values.push_back(std::reduce(values.begin(), values.end()));
  auto rates = station_rates(entry_days_, own_index(slot));
  rates.push_back(std::ranges::min(rates));
  auto const expected = blend(entries, kind_and_slot(slot));
  entries.observe(own_index(slot), values, rates, expected.back() > 1e-6F ? expected : values);
}

void live_state::observe_matrix(std::int64_t slot) {
  if (known_.at(slot).empty()) return;
  std::size_t const count = known_.stations(), own = own_index(slot), like = kind_and_slot(slot);
  std::vector<float> trips(count * count), rates(trips.size()), arriving(count);
  for (auto const one : known_.at(slot)) {
    arriving[one.destination] += trips[one.origin * count + one.destination] = one.trips;
    is_open_[one.destination] |= one.trips > 0 ? 1 : 0;
  }
  auto const own_rates = station_rates(matrix_days_, own);
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t j = 0; j < count; ++j) rates[i * count + j] = std::max(own_rates[i], own_rates[j]);
  }
  bool const is_first = days_seen_[like] == 0;
  pairs.observe(own, trips, rates, is_first ? trips : blend(pairs, like));
  exits.observe(own, arriving, own_rates, is_first ? arriving : blend(exits, like));
  ++days_seen_[own];
}

void live_state::advance_to(std::int64_t now) {
  while (now_ < now) {
    known_.context.check_stop();
    observe_entries(++now_);
    observe_matrix(now_ - known_.settings.delay_slots);
  }
}

}  // namespace tripcast::metro
