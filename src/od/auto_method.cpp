// The default method. A gravity model is corrected in turn by the probes' margins, by their pairs, by boosted trees
// and by what the survey shows of each place. docs/od.md explains each stage.

#include <algorithm>
#include <array>
#include <cmath>
#include <format>

#include "core/random.h"
#include "learn/boosting.h"
#include "od/evidence.h"
#include "od/gravity.h"
#include "od/sampling.h"
#include "od/survey_memory.h"

namespace tripcast::od {
namespace {

constexpr std::array stages{competition, probe_margins, probe_pairs};
constexpr int tree_folds = 3;
// With fewer zones, the gravity model has terms enough to learn each origin's quirks by heart.
constexpr std::size_t few_zones = 150;

// The estimate before the trees, and all that was computed on the way, which the trees get as inputs.
struct structure {
  values log_trips;
  features inputs;
};

// `apply(stage, inputs, log_trips)` adds that stage's correction.
structure build_structure(values log_gravity, city_data const& city, auto const& apply, run_context const& context) {
  structure built{std::move(log_gravity), study_features(city)};
  for (std::size_t stage = 0; stage < stages.size(); ++stage) {
    context.progress("Pooling the sources", static_cast<double>(stage + 1) / (stages.size() + 1));
    auto const inputs = stages.at(stage)(exp_of(built.log_trips, context), city, context);
    apply(stage, inputs, built.log_trips);
    append(built.inputs, inputs);
  }
  auto const& cells = *city.cells;
  values radius, group_size;
  for (id_index zone = 0; zone < cells.zones(); ++zone) {
    radius.push_back(cells.radius_km(zone));
    group_size.push_back(static_cast<float>(cells.destinations(zone).size()));
  }
  add_both_ends(built.inputs, "radius", radius, cells);
  append(built.inputs, {{"zones in the group", level::origin, group_size},
                        {"nearer zones", level::pair, cells.rank()},
                        {"estimate", level::cell, built.log_trips}});
  return built;
}

// Each origin's estimate by a gravity model that was fitted without it. Later stages then see the errors that they
// will meet at an origin that was not surveyed, and learn to trust the probes there.
values cross_fitted(values log_trips, fit_task const& task) {
  constexpr int folds = 5;
  auto const& cells = *task.city.cells;
  auto const is_surveyed = task.truth.surveyed_origins(cells);
  auto const fold_of = random_folds(cells.zones(), folds, random_stream(task.context.seed).branch(1));
  for (int fold = 0; fold < folds; ++fold) {
    auto const is_hidden = [&](std::size_t cell) { return fold_of[cells.origin(cell / cells.hours())] == fold; };
    auto rest = task.truth;
    for (std::size_t cell = 0; cell < cells.size(); ++cell) {
      if (is_hidden(cell)) rest.hide(cell);
    }
    if (std::ranges::max(rest.trips) == 0) continue;
    auto const unseen = gravity_model({task.city, rest, 1, task.context}).log_trips(task.city, task.context);
    for (std::size_t cell = 0; cell < cells.size(); ++cell) {
      if (is_hidden(cell) && is_surveyed[cells.origin(cell / cells.hours())]) log_trips[cell] = unseen[cell];
    }
  }
  return log_trips;
}

class auto_model : public estimator {
 public:
  explicit auto_model(fit_task const& task) : gravity_(task) {
    auto const& [city, truth, restarts, context] = task;
    auto const fit_stage = [&](std::size_t stage, features const& inputs, values& log_trips) {
      if (!inputs.empty()) stages_.at(stage) = improve(log_trips, inputs, truth, *city.cells, context);
    };
    bool const is_small = city.cells->zones() < few_zones;
    auto start = gravity_.log_trips(city, context);
    auto built =
        build_structure(is_small ? cross_fitted(std::move(start), task) : std::move(start), city, fit_stage, context);
    auto const folds = random_folds(city.cells->zones(), tree_folds, random_stream(context.seed));
    for (int fold = 0; fold < tree_folds; ++fold) trees_.push_back(grow_trees(built, folds, fold, task));

    auto const corrections = tree_corrections(built, city, context);
    built.inputs.clear();
    auto const& cells = *city.cells;
    auto const is_surveyed = truth.surveyed_origins(cells);
    auto unseen = built.log_trips;
    add_mean(corrections, built.log_trips);
    if (is_small) built.log_trips = from_sources(city, context);
    for (id_index origin = 0; origin < cells.zones(); ++origin) {
      auto const first = cells.first_pair(origin) * cells.hours(),
                 count = cells.destinations(origin).size() * cells.hours();

      for (auto cell = first; cell < first + count; ++cell) {
        unseen[cell] = is_surveyed[origin] ? unseen[cell] + corrections[folds[origin]][cell] : built.log_trips[cell];
      }
    }
    memory_ = survey_memory(city, truth, built.log_trips, std::move(unseen), context);
  }

  explicit auto_model(model_file const& file) : gravity_(file), memory_(file) {
    for (std::size_t i = 0; i < stages.size(); ++i)
      stages_.at(i) = learn::linear_model::load(file, std::format("stage{}", i));
    for (int i = 0; i < tree_folds; ++i) trees_.push_back(learn::tree_ensemble::load(file, std::format("trees{}", i)));
  }

  values estimate(city_data const& city, run_context const& context) const override {
    auto log_trips = from_sources(city, context);
    memory_.add_to(log_trips, city);
    return exp_of(std::move(log_trips), context);
  }

  void save(model_file& file) const override {
    gravity_.save(file);
    for (std::size_t i = 0; i < stages.size(); ++i) stages_.at(i).save(file, std::format("stage{}", i));
    for (int i = 0; i < tree_folds; ++i) trees_[i].save(file, std::format("trees{}", i));
    memory_.save(file);
  }

 private:
  // The log estimate before the survey's own evidence.
  values from_sources(city_data const& city, run_context const& context) const {
    auto const apply_stage = [&](std::size_t stage, features const& inputs, values& log_trips) {
      add_linear(stages_.at(stage), inputs, *city.cells, log_trips, context);
    };
    auto built = build_structure(gravity_.log_trips(city, context), city, apply_stage, context);
    add_mean(tree_corrections(built, city, context), built.log_trips);
    return std::move(built.log_trips);
  }

  // Trees stop on origins that they have not seen, so they learn only what carries over to other zones.
  static learn::tree_ensemble grow_trees(structure const& built, std::vector<int> const& origin_folds, int fold,
                                         fit_task const& task) {
    auto const& cells = *task.city.cells;
    auto const budget = std::clamp<std::size_t>(cells.size() / 16, 90'000, 600'000);
    auto const sample = sample_cells(task.truth, exp_of(built.log_trips, task.context), budget, chance_by::size,
                                     task.context, fold + 1);
    auto data = examples_at(sample, built.inputs, task.truth, built.log_trips, cells, task.context);
    float const unit = trip_unit(task.truth.trips);
    for (auto& weight : data.weight) weight /= unit;  // so that the ridge is in trips seen
    std::vector<int> folds;
    folds.reserve(sample.cells.size());
    for (auto const cell : sample.cells) folds.push_back(origin_folds[cells.origin(cell / cells.hours())]);
    auto const validation = in_fold(data, folds, fold);
    if (std::ranges::none_of(validation.y, [](float y) { return y > 0; })) return {learn::thresholds(data.x.columns)};
    learn::boosting_settings const settings{.objective = "poisson",
                                            .rate = 0.2,
                                            .most_rounds = 300,
                                            .patience = 15,
                                            .leaves = 31,
                                            .bins = 63,
                                            .input_share = 0.4,
                                            .ridge = 300};
    return learn::fit_boosting(outside_fold(data, folds, fold), validation, settings, task.context);
  }

  std::vector<values> tree_corrections(structure const& built, city_data const& city,
                                       run_context const& context) const {
    std::vector<values> corrections;
    corrections.reserve(trees_.size());
    for (auto const& trees : trees_) {
      corrections.push_back(
          predict_cells(built.inputs, *city.cells, [&](auto& x) { return trees.predict(x); }, context));
    }
    return corrections;
  }

  static void add_mean(std::vector<values> const& corrections, values& log_trips) {
    for (auto const& correction : corrections) {
      for (std::size_t cell = 0; cell < log_trips.size(); ++cell) log_trips[cell] += correction[cell] / tree_folds;
    }
  }

  gravity_model gravity_;
  std::array<learn::linear_model, stages.size()> stages_;
  std::vector<learn::tree_ensemble> trees_;
  survey_memory memory_;
};

}  // namespace

method auto_method() {
  return method_of<auto_model>("auto", "gravity, pooled probes, boosted trees and the survey's own evidence");
}

}  // namespace tripcast::od
