#include "od/evaluation.h"

#include <algorithm>
#include <chrono>
#include <cmath>

#include "core/random.h"
#include "od/features.h"
#include "od/similarity.h"

namespace tripcast::od {
namespace {

constexpr int folds = 4;
constexpr std::size_t many_groups = 20;

holdout hide(survey const& truth, auto const& is_chosen) {
  holdout split{truth, std::vector<std::uint8_t>(truth.trips.size())};
  bool tests_trips = false, trains_on_trips = false;
  for (std::size_t cell = 0; cell < truth.trips.size(); ++cell) {
    split.is_tested[cell] = truth.is_known[cell] != 0 && is_chosen(cell) ? 1 : 0;
    if (split.is_tested[cell] != 0) split.training.hide(cell);
    (split.is_tested[cell] != 0 ? tests_trips : trains_on_trips) |= truth.trips[cell] > 0;
  }
  if (!tests_trips || !trains_on_trips) {
    throw input_error("survey", "it is too small to hold a part out",
                      "An evaluation needs trips from at least four origins.");
  }
  return split;
}

method_score score(std::string name, values const& estimate, holdout const& split, fit_task const& task) {
  auto const& cells = *task.city.cells;
  method_score found{std::move(name)};
  trip_matrix real{{}, cells.hours() > 1}, guess = real;
  std::vector<bool> has_test(cells.zones());
  for (std::size_t cell = 0; cell < cells.size(); ++cell) {
    if (split.training.is_known[cell] != 0) found.train.add(task.truth.trips[cell], estimate[cell]);
    if (split.is_tested[cell] == 0) continue;
    found.test.add(task.truth.trips[cell], estimate[cell]);
    auto const from = cells.origin(cell / cells.hours()), to = cells.destination(cell / cells.hours());
    auto const hour = static_cast<int>(cell % cells.hours());
    has_test[from] = true;
    if (task.truth.trips[cell] > 0) real.cells.push_back({from, to, hour, task.truth.trips[cell]});
    if (estimate[cell] > 0) guess.cells.push_back({from, to, hour, estimate[cell]});
  }
  auto rows = task.city.zones->file_order;
  std::erase_if(rows, [&](id_index zone) { return !has_test[zone]; });
  found.mssim = mssim(guess, real, rows, task.city.zones->file_order, task.context);
  return found;
}

values fit_and_estimate(method const& chosen, city_data const& city, holdout const& split, fit_task const& task) {
  return estimate_trips(*fit(chosen, {city, split.training, task.restarts, task.context}), city, task.context);
}

values scaled_probe(values probe, survey const& training) {
  double surveyed = 0, probed = 0;
  for (std::size_t cell = 0; cell < probe.size(); ++cell) {
    surveyed += training.trips[cell];
    probed += probe[cell] * training.is_known[cell];
  }
  for (auto& trips : probe) trips *= probed > 0 ? static_cast<float>(surveyed / probed) : 0;
  return probe;
}

}  // namespace

holdout hold_out_origins(survey const& truth, cell_space const& cells, run_context const& context) {
  bool const by_group = cells.groups() >= many_groups;
  auto const unit_of = [&](std::size_t cell) {
    auto const origin = cells.origin(cell / cells.hours());
    return by_group ? cells.group(origin) : origin;
  };
  std::vector<std::size_t> number(cells.zones());  // from 1, among the units that have trips
  std::size_t units = 0;
  for (std::size_t cell = 0; cell < cells.size(); ++cell) {
    if (truth.trips[cell] > 0 && number[unit_of(cell)] == 0) number[unit_of(cell)] = ++units;
  }
  auto const fold = random_folds(units, folds, random_stream(context.seed).branch(1));
  auto const fold_of_empty = random_folds(cells.zones(), folds, random_stream(context.seed).branch(2));
  return hide(truth, [&](std::size_t cell) {
    auto const unit = unit_of(cell);
    return (number[unit] > 0 ? fold[number[unit] - 1] : fold_of_empty[unit]) == folds - 1;
  });
}

holdout hold_out_cells(survey const& truth, run_context const& context) {
  auto random = random_stream(context.seed).branch(3);
  return hide(truth, [&](std::size_t) { return random.below(folds) == 0; });
}

std::vector<scored_estimate> score_methods(std::vector<std::string> const& names, holdout const& split,
                                           fit_task const& task) {
  std::vector<scored_estimate> results;
  auto const add = [&](std::string const& name, auto const& estimate) {
    auto const began = std::chrono::steady_clock::now();
    auto trips = estimate();
    std::chrono::duration<double> const taken = std::chrono::steady_clock::now() - began;
    auto found = score(name, trips, split, task);
    found.seconds = std::round(taken.count() * 1000) / 1000;
    results.push_back({std::move(found), std::move(trips)});
  };
  for (auto const& name : names)
    add(name, [&] { return fit_and_estimate(method_named(name), task.city, split, task); });
  for (auto const& probe : task.city.probes)
    add("scaled " + probe.name, [&] { return scaled_probe(probe.data, split.training); });
  add("all zeros", [&] { return values(task.truth.trips.size()); });
  return results;
}

std::vector<source_loss> score_without_sources(method const& chosen, holdout const& split, fit_task const& task) {
  std::vector<source_loss> losses;
  auto const try_without = [&](std::string const& name, std::vector<source> city_data::* list, std::size_t first,
                               std::size_t count) {
    auto reduced = task.city;
    (reduced.*list).erase((reduced.*list).begin() + first, (reduced.*list).begin() + first + count);
    losses.push_back({name, score(name, fit_and_estimate(chosen, reduced, split, task), split, task).test});
  };
  for (auto const list : {&city_data::probes, &city_data::sensors}) {
    for (std::size_t i = 0; i < (task.city.*list).size(); ++i) try_without((task.city.*list)[i].name, list, i, 1);
  }
  if (!task.city.attributes.empty())
    try_without("zone attributes", &city_data::attributes, 0, task.city.attributes.size());
  return losses;
}

std::vector<input_fit> explain_by_each_input(city_data const& city, survey const& truth, run_context const& context) {
  auto const& cells = *city.cells;
  values hour_means(cells.hours()), hour_cells(cells.hours());
  learn::error_sums around_zero;
  double total = 0;
  for (std::size_t cell = 0; cell < cells.size(); ++cell) {
    if (truth.is_known[cell] == 0) continue;
    auto const hour = cell % cells.hours();
    hour_means[hour] += (truth.trips[cell] - hour_means[hour]) / ++hour_cells[hour];
    around_zero.add(truth.trips[cell], 0);
    total += truth.trips[cell];
  }
  double const count = around_zero.count(), mean = total / count,
               variance = std::pow(around_zero.rmse(), 2) - mean * mean;
  std::vector<input_fit> fits;
  for (auto const& input : study_features(city)) {
    bool const is_hour = input.varies_by == level::hour;
    auto const x = predict_cells(
        {is_hour ? feature("hour", level::hour, hour_means) : input}, cells, [](auto& rows) { return rows.values; },
        context);
    double sum = 0, squares = 0, product = 0;
    for (std::size_t cell = 0; cell < cells.size(); ++cell) {
      double const value = truth.is_known[cell] != 0 ? static_cast<double>(x[cell]) - x[0] : 0;
      sum += value, squares += value * value, product += value * truth.trips[cell];
    }
    double const spread = (squares - sum * sum / count) * count * variance, terms = is_hour ? 23 : 1;
    double const r2 = spread > 0 ? std::pow(product - sum * mean, 2) / spread : 0;
    fits.push_back({input.name, count > terms + 1 ? 1 - (1 - r2) * (count - 1) / (count - terms - 1) : 0});
  }
  std::ranges::stable_sort(fits, std::greater{}, &input_fit::adjusted_r2);
  return fits;
}

}  // namespace tripcast::od
