#include <cmath>
#include <format>

#include "core/parallel.h"
#include "learn/components.h"
#include "learn/kmeans.h"
#include "learn/product.h"
#include "metro/analogues.h"

namespace tripcast::metro {
namespace {

// [pair][component], from the latest slots of one kind of day.
learn::input_matrix principal_axes(observed const& known, std::int64_t end, bool is_day_off) {
  constexpr std::size_t most_slots = 1500, most_values = 100'000'000;
  std::size_t const stations = known.stations(), pairs = stations * stations;
  std::vector<std::int64_t> slots;
  for (auto slot = end - 1; slot >= known.first_slot() && slots.size() < std::min(most_slots, most_values / pairs + 50);
       --slot) {
    if (known.is_day_off(slot) == is_day_off && !known.at(slot).empty()) slots.push_back(slot);
  }
  if (slots.size() < 2) return {pairs, 0};
  learn::input_matrix x(slots.size(), pairs);
  std::vector<float> mean(pairs);
  for (std::size_t i = 0; i < slots.size(); ++i) {
    for (auto const one : known.at(slots[i])) {
      mean[one.origin * stations + one.destination] +=
          (x.row(i)[one.origin * stations + one.destination] = one.trips) / static_cast<float>(slots.size());
    }
  }
  for (std::size_t i = 0; i < x.rows; ++i)
    std::transform(x.row(i), x.row(i) + pairs, mean.begin(), x.row(i), std::minus{});
  learn::gram_matrix gram(slots.size());
  gram.add(x, known.context);
  auto const [values, vectors] = learn::leading_eigen_pairs(gram.products, known.settings.components);
  learn::input_matrix axes(pairs, values.size());
  if (values.empty()) return axes;
  learn::multiply(learn::operand{x.values.data(), x.rows, pairs}.transposed(),
                  {vectors.values.data(), x.rows, values.size()}, axes.values.data(), learn::precision::single);
  for (std::size_t i = 0; i < axes.values.size(); ++i) axes.values[i] /= std::sqrt(values[i % values.size()]);
  return axes;
}

// The mean of what followed the most similar windows of the whole matrix's scores, on earlier days of the same kind.
class pca_knn : public forecaster {
 public:
  pca_knn(observed const& known, std::int64_t end)
      : stations_(known.flows.stations), axes_{principal_axes(known, end, false), principal_axes(known, end, true)} {}

  explicit pca_knn(model_file const& file) : stations_(file.header.at("stations").get<std::vector<std::string>>()) {
    for (std::size_t kind = 0; kind < 2; ++kind) {
      auto& axes = axes_.at(kind) = {0, file.header.at("components_found").at(kind)};
      axes.rows = stations_.size() * stations_.size();
      axes.values = file.get<float>(std::format("axes{}", kind), axes.rows * axes.columns);
    }
  }

  void save(model_file& file) const override {
    for (std::size_t kind = 0; kind < 2; ++kind) {
      file.header["components_found"].push_back(axes_.at(kind).columns);
      file.put(std::format("axes{}", kind), axes_.at(kind).values);
    }
  }

  slot_forecasts start(observed const& known) const override {
    return [this, &known, fallback = historical_average(known), slots = std::vector<std::int64_t>(),
            scores = learn::input_matrix(),
            cache = std::map<std::int64_t, std::vector<float>>()](std::int64_t now, int horizon) mutable {
      auto const& settings = known.settings;
      auto const target = now + horizon;
      std::size_t const per_day = settings.clock.slots_per_day, gap = horizon + settings.delay_slots,
                        reach = gap + settings.window - 1;
      if (slots.empty() || settings.clock.day_of_slot(slots.back()) != settings.clock.day_of_slot(target)) {
        slots = slots_of_kind(known, 0, target);
        scores = scores_of(known, slots, cache);
      }
      std::size_t const own = slots.size() - per_day + target % per_day,
                        end = std::min(slots.size() - per_day, own + 1 - std::min(gap, own + 1));
      if (scores.columns == 0 || end <= reach) return fallback(now, horizon);
      auto const nearest = nearest_positions(reach, end, settings.neighbours, [&](std::size_t other) {
        return learn::squared_distance(scores.row(own - reach), scores.row(other - reach),
                                       settings.window * scores.columns);
      });
      trip_square trips(known.stations() * known.stations());
      for (auto const other : nearest) {
        for (auto const one : known.at(slots[other]))
          trips[one.origin * known.stations() + one.destination] += one.trips / static_cast<float>(nearest.size());
      }
      return trips;
    };
  }

 private:
  learn::input_matrix scores_of(observed const& known, std::vector<std::int64_t> const& slots,
                                std::map<std::int64_t, std::vector<float>>& cache) const {
    auto const& axes = axes_.at(known.is_day_off(slots.back()) ? 1 : 0);
    auto const fitted = known.flows.stations.positions_in(stations_);
    learn::input_matrix scores(slots.size(), axes.columns);
    for (auto const slot : slots) cache[slot];
    parallel_for(known.context, slots.size(), [&](std::size_t i) {
      auto& own = cache.at(slots[i]);
      for (auto const one : own.empty() ? known.at(slots[i]) : std::span<flow_table::cell const>()) {
        if (fitted[one.origin] == no_id || fitted[one.destination] == no_id) continue;
        own.resize(axes.columns);
        float const* const axis = axes.row(fitted[one.origin] * stations_.size() + fitted[one.destination]);
        for (std::size_t k = 0; k < axes.columns; ++k) own[k] += one.trips * axis[k];
      }
      std::ranges::copy(own, scores.row(i));
    });
    return scores;
  }

  id_pool stations_;
  std::array<learn::input_matrix, 2> axes_;  // for working days and days off
};

}  // namespace

std::unique_ptr<forecaster> fit_pca_knn(observed const& known, std::int64_t end) {
  return std::make_unique<pca_knn>(known, end);
}
std::unique_ptr<forecaster> load_pca_knn(model_file const& file) { return std::make_unique<pca_knn>(file); }

}  // namespace tripcast::metro
