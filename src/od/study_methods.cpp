// The five learners of the Tehran study, on its inputs.

#include <algorithm>
#include <cmath>

#include "core/random.h"
#include "learn/boosting.h"
#include "learn/forest.h"
#include "learn/neighbours.h"
#include "learn/network_training.h"
#include "od/gravity.h"
#include "od/sampling.h"

namespace tripcast::od {
namespace {

// Small surveys are used whole; large ones are sampled, but never to less than a share of their cells with trips.
std::size_t budget_for(survey const& truth, std::size_t least, std::size_t most) {
  return std::clamp<std::size_t>(std::ranges::count_if(truth.trips, [](float trips) { return trips > 0; }), least,
                                 most);
}

values expected_trips(fit_task const& task) { return gravity_model(task).estimate(task.city, task.context); }

// With the output in units of its deviation, which `scale` gets.
learn::examples training_examples(fit_task const& task, features const& inputs, cell_sample const& sample,
                                  float& scale) {
  auto data = examples_at(sample, inputs, task.truth, {}, *task.city.cells, task.context);
  double weight = 0, sum = 0, squares = 0;
  for (std::size_t i = 0; i < data.size(); ++i) {
    weight += data.weight[i];
    sum += data.weight[i] * data.y[i];
    squares += data.weight[i] * std::pow(data.y[i], 2);
  }
  double const mean = sum / weight;
  scale = static_cast<float>(std::sqrt(std::max(squares / weight - mean * mean, 0.01 * mean * mean)));
  for (auto& y : data.y) y /= scale;
  return data;
}

// About a tenth of the cells are in fold 0, with all their copies, unless there are too few to spare.
std::vector<int> validation_folds(cell_sample const& sample, fit_task const& task) {
  std::vector folds(sample.cells.size(), 1);
  if (task.truth.known_cells() < 50) return folds;
  std::ranges::transform(sample.cells, folds.begin(), [&](std::uint32_t cell) {
    return static_cast<int>(random_stream(task.context.seed).branch(cell).below(10));
  });
  return folds;
}

values scaled(values outputs, float scale) {
  for (auto& value : outputs) value *= scale;
  return outputs;
}

void save_standardiser(learn::standardiser const& standard, model_file& file) {
  file.put("inputs.mean", standard.mean);
  file.put("inputs.scale", standard.scale);
}

learn::standardiser load_standardiser(model_file const& file) {
  return {file.get<float>("inputs.mean"), file.get<float>("inputs.scale")};
}

void standardise(learn::standardiser const& standard, learn::input_matrix& x) {
  model_file::check(standard.mean.size() == x.columns && standard.scale.size() == x.columns, "inputs");
  standard.apply(x);
}

class nearest_cells : public estimator {
 public:
  explicit nearest_cells(fit_task const& task) : index_(standard_points(task), task.context) {}
  explicit nearest_cells(model_file const& file)
      : standard_(load_standardiser(file)), trips_(file.get<float>("knn.trips")), index_(file, "knn") {}

  values estimate(city_data const& city, run_context const& context) const override {
    auto const predict = [&](learn::input_matrix& x) {
      standardise(standard_, x);
      return index_.weighted_means(x, trips_, 5);
    };
    return predict_cells(study_features(city), *city.cells, predict, context);
  }

  void save(model_file& file) const override {
    save_standardiser(standard_, file);
    file.put("knn.trips", trips_);
    index_.save(file, "knn");
  }

 private:
  learn::input_matrix standard_points(fit_task const& task) {
    auto const all = sample_cells(task.truth, {}, most_cells, chance_by::size, task.context);
    auto data = examples_at(all, study_features(task.city), task.truth, {}, *task.city.cells, task.context);
    standard_ = learn::standardiser::of(data.x);
    standard_.apply(data.x);
    trips_ = std::move(data.y);
    return std::move(data.x);
  }

  learn::standardiser standard_;
  values trips_;
  learn::neighbour_index index_;
};

learn::tree_ensemble grow_forest(fit_task const& task, float& scale) {
  auto const draws = std::min(4 * task.truth.known_cells(), budget_for(task.truth, 200'000, 1'000'000));
  auto const sample = draw_cells(task.truth, expected_trips(task), draws, 0.5F, task.context);
  return learn::fit_forest(training_examples(task, study_features(task.city), sample, scale),
                           {.least_leaf_rows = 4, .most_tree_rows = draws / 4}, task.context);
}

learn::tree_ensemble boost(fit_task const& task, float& scale) {
  auto const sample = sample_cells(task.truth, expected_trips(task), budget_for(task.truth, 150'000, 1'000'000),
                                   chance_by::root_of_size, task.context);
  auto const data = training_examples(task, study_features(task.city), sample, scale);
  auto const folds = validation_folds(sample, task);
  // With few rows, the time goes into searching bins and leaves that they cannot fill.
  auto const settings =
      data.size() < 50'000 ? learn::boosting_settings{.leaves = 24, .bins = 63} : learn::boosting_settings{};
  return learn::fit_boosting(outside_fold(data, folds, 0), in_fold(data, folds, 0), settings, task.context);
}

// Trees split on order alone, so normalising their inputs would change nothing.
template <learn::tree_ensemble (*Grow)(fit_task const&, float&)>
class tree_model : public estimator {
 public:
  explicit tree_model(fit_task const& task) : trees_(Grow(task, scale_)) {}
  explicit tree_model(model_file const& file)
      : scale_(file.header.at("output_scale")), trees_(learn::tree_ensemble::load(file, "trees")) {}

  values estimate(city_data const& city, run_context const& context) const override {
    return predict_cells(
        study_features(city), *city.cells, [&](auto& x) { return scaled(trees_.predict(x), scale_); }, context);
  }

  void save(model_file& file) const override {
    file.header["output_scale"] = scale_;
    trees_.save(file, "trees");
  }

 private:
  float scale_ = 1;
  learn::tree_ensemble trees_;
};

template <bool Convolves>
class network_model : public estimator {
 public:
  explicit network_model(fit_task const& task) {
    auto const cells = std::min(task.truth.known_cells(), budget_for(task.truth, 200'000, 2'000'000));
    // Without the decay, a network learns the large cells by heart and does worse on zones that it has not seen.
    learn::training_plan const plan{
        .steps = std::clamp<std::size_t>(cells / 110, 250, 8000), .decay = 3, .restarts = task.restarts};
    auto const sample = draw_cells(task.truth, expected_trips(task), plan.steps * plan.batch, 0.75F, task.context);
    auto data = training_examples(task, inputs_of(task.city), sample, scale_);
    take_roots(data.x);
    standard_ = learn::standardiser::of(data.x);
    standard_.apply(data.x);
    constexpr std::array<std::uint32_t, 3> hidden{500, 500, 200};
    auto const width = static_cast<std::uint32_t>(data.x.columns / 2);
    auto const layers = learn::dense_layers(
        data.x.columns, hidden, Convolves ? learn::convolution_layers(2, width, 32) : std::vector<learn::layer>{});
    training_rows_ = plan.steps * plan.batch * plan.restarts;
    auto const folds = task.restarts > 1 ? validation_folds(sample, task) : std::vector(data.size(), 1);
    net_ = learn::fit_network(layers, outside_fold(data, folds, 0), in_fold(data, folds, 0), plan, task.context);
  }

  explicit network_model(model_file const& file)
      : scale_(file.header.at("output_scale")),
        standard_(load_standardiser(file)),
        net_(learn::network::load(file, "network")) {}

  values estimate(city_data const& city, run_context const& context) const override {
    auto const predict = [&](learn::input_matrix& x) {
      take_roots(x);
      standardise(standard_, x);
      return scaled(net_.predict(x), scale_);
    };
    return predict_cells(inputs_of(city), *city.cells, predict, context);
  }

  void save(model_file& file) const override {
    file.header["output_scale"] = scale_;
    save_standardiser(standard_, file);
    file.header["training_rows"] = training_rows_;
    net_.save(file, "network");
  }

 private:
  static features inputs_of(city_data const& city) { return Convolves ? study_image(city) : study_features(city); }

  // Counts have long tails, and a network learns much sooner from their roots.
  static void take_roots(learn::input_matrix& x) {
    for (auto& value : x.values) value = std::copysign(std::sqrt(std::abs(value)), value);
  }

  float scale_ = 1;
  learn::standardiser standard_;
  learn::network net_;
  std::size_t training_rows_ = 0;  // over all steps and restarts
};

}  // namespace

std::vector<method> study_methods() {
  return {method_of<nearest_cells>("knn", "5 nearest neighbours, weighted by distance"),
          method_of<tree_model<grow_forest>>("forest", "random forest"),
          method_of<tree_model<boost>>("lightgbm", "LightGBM on squared error"),
          method_of<network_model<false>>("mlp", "multilayer perceptron, 500-500-200"),
          method_of<network_model<true>>("cnn", "two convolutions and max pooling, then the perceptron")};
}

}  // namespace tripcast::od
