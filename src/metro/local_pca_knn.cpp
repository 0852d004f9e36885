#include <numeric>

#include "core/parallel.h"
#include "learn/components.h"
#include "learn/kmeans.h"
#include "learn/product.h"
#include "metro/analogues.h"

namespace tripcast::metro {
namespace {

constexpr int most_days = 28;

// Forecasts of one day, pair by pair. A window holds the pair and the pairs in which one end is a neighbouring station.
class local_day {
 public:
  local_day(observed const& known, std::int64_t slot)
      : known_(known),
        settings_(known.settings),
        per_day_(settings_.clock.slots_per_day),
        slots_(slots_of_kind(known, slot - most_days * per_day_, slot)),
        series_(known.stations() * known.stations(), slots_.size()),
        next_(known.stations()),
        forecasts_(series_.rows, per_day_ * settings_.horizons.size()) {
    for (std::size_t i = 0; i < slots_.size(); ++i) {
      for (auto const one : known.at(slots_[i]))
        series_.row(one.origin * known.stations() + one.destination)[i] = one.trips;
    }
    for (auto const& [name, others] : settings_.next_stations) {
      for (auto const& other : others) {
        auto const from = known.flows.stations.find(name), to = known.flows.stations.find(other);
        if (from != no_id && to != no_id) next_[from].push_back(to);
      }
    }
    if (can_forecast())
      parallel_for(known.context, series_.rows, [&](std::size_t pair) { forecast_pair(pair); }, "Finding neighbours");
  }

  bool can_forecast() const {
    return slots_.size() > per_day_ + 2 * (settings_.window + settings_.horizons.back() + settings_.delay_slots);
  }

  trip_square forecast(std::int64_t slot, int horizon) const {
    std::size_t const column =
        (std::ranges::find(settings_.horizons, horizon) - settings_.horizons.begin()) * per_day_ + slot % per_day_;
    trip_square trips(forecasts_.rows);
    for (std::size_t pair = 0; pair < trips.size(); ++pair) trips[pair] = forecasts_.row(pair)[column];
    return trips;
  }

 private:
  // The scores of the window that ends at each slot, on components from the earlier days.
  learn::input_matrix window_scores(std::size_t pair) const {
    std::size_t const stations = known_.stations(), origin = pair / stations, destination = pair % stations,
                      window = settings_.window;
    std::vector members{pair};
    for (auto const other : next_[origin]) members.push_back(other * stations + destination);
    for (auto const other : next_[destination]) members.push_back(origin * stations + other);
    // The first slots of a morning look back at the evening before, which may not be complete yet.
    std::size_t const settled = slots_.size() - per_day_ - settings_.horizons.back() - settings_.delay_slots;
    learn::input_matrix windows(members.size() * window, slots_.size()), past(windows.rows, settled);
    for (std::size_t k = 0; k < windows.rows; ++k) {
      std::copy_n(series_.row(members[k / window]), slots_.size() - k % window, windows.row(k) + k % window);
      float const mean = std::reduce(windows.row(k), windows.row(k) + settled) / static_cast<float>(settled);
      std::transform(windows.row(k), windows.row(k) + settled, past.row(k), [=](float trips) { return trips - mean; });
    }
    learn::gram_matrix covariance(past.rows);
    covariance.add(past, known_.context);
    auto const axes = learn::leading_eigen_pairs(covariance.products, settings_.components).vectors;
    learn::input_matrix scores(slots_.size(), axes.columns);
    if (axes.columns == 0) return scores;
    learn::multiply(learn::operand{windows.values.data(), windows.rows, windows.columns}.transposed(),
                    {axes.values.data(), axes.rows, axes.columns}, scores.values.data(), learn::precision::single);
    return scores;
  }

  void forecast_pair(std::size_t pair) {
    auto const scores = window_scores(pair);
    for (std::size_t column = 0; column < forecasts_.columns; ++column) {
      std::size_t const gap = settings_.horizons[column / per_day_] + settings_.delay_slots,
                        own = slots_.size() - per_day_ + column % per_day_;
      auto const nearest = nearest_positions(
          gap + settings_.window - 1, std::min(slots_.size() - per_day_, own - gap + 1), settings_.neighbours,
          [&](std::size_t other) {
            return learn::squared_distance(scores.row(own - gap), scores.row(other - gap), scores.columns);
          });
      for (auto const other : nearest)
        forecasts_.row(pair)[column] += series_.row(pair)[other] / static_cast<float>(nearest.size());
    }
  }

  observed const& known_;
  forecast_settings const& settings_;
  std::size_t per_day_;
  std::vector<std::int64_t> slots_;
  learn::input_matrix series_;  // [pair][slot]
  std::vector<std::vector<id_index>> next_;
  learn::input_matrix forecasts_;  // [pair][horizon][slot of the day]
};

}  // namespace

slot_forecasts local_pca_knn(observed const& known) {
  return [&known, fallback = historical_average(known), days = std::map<epoch_day, std::shared_ptr<local_day const>>()](
             std::int64_t now, int horizon) mutable {
    auto const& clock = known.settings.clock;
    days.erase(days.begin(), days.lower_bound(clock.day_of_slot(now + 1)));
    auto& day = days[clock.day_of_slot(now + horizon)];
    if (!day) day = std::make_shared<local_day const>(known, clock.first_slot_of(clock.day_of_slot(now + horizon)));
    return day->can_forecast() ? day->forecast(now + horizon, horizon) : fallback(now, horizon);
  };
}

}  // namespace tripcast::metro
