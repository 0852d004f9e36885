#include "learn/boosting.h"

#include <LightGBM/c_api.h>

#include <algorithm>
#include <cmath>
#include <format>
#include <limits>
#include <memory>

#include "core/text.h"

namespace tripcast::learn {
namespace {

using handle = std::unique_ptr<void, int (*)(void*)>;

void check(int status) {
  if (status != 0) throw error(fault::bug, "LightGBM", LGBM_GetLastError(), "Please report this.");
}

std::string parameters(boosting_settings const& settings, run_context const& context) {
  std::string slopes;
  for (int const slope : settings.slopes)
    slopes += (slopes.empty() ? " monotone_constraints=" : ",") + std::to_string(slope);
  // A Poisson step is unbounded where a leaf expects next to nothing, so it is capped.
  return std::format(
             "objective={} learning_rate={} num_leaves={} max_bin={} min_data_in_leaf={} feature_fraction={} "
             "lambda_l2={} "
             "extra_trees={} max_delta_step={} seed={} num_threads={} deterministic=true force_row_wise=true "
             "use_missing=false enable_bundle=false is_enable_sparse=false feature_pre_filter=false "
             "bin_construct_sample_cnt={} verbosity=-1",
             settings.objective, settings.rate, settings.leaves, settings.bins, settings.least_leaf_rows,
             settings.input_share, settings.ridge, settings.has_random_cuts, settings.objective == "poisson" ? 2 : 0,
             context.seed % (1U << 31), context.threads, settings.binning_rows) +
         slopes;
}

handle make_dataset(examples const& data, std::string const& settings, void* reference) {
  void* made = nullptr;
  auto const rows = static_cast<int>(data.size());
  check(LGBM_DatasetCreateFromMat(data.x.values.data(), C_API_DTYPE_FLOAT32, rows, static_cast<int>(data.x.columns), 1,
                                  settings.c_str(), reference, &made));
  handle dataset(made, LGBM_DatasetFree);
  check(LGBM_DatasetSetField(made, "label", data.y.data(), rows, C_API_DTYPE_FLOAT32));
  check(LGBM_DatasetSetField(made, "weight", data.weight.data(), rows, C_API_DTYPE_FLOAT32));
  std::vector<double> const offset(data.offset.begin(), data.offset.end());
  if (!offset.empty()) check(LGBM_DatasetSetField(made, "init_score", offset.data(), rows, C_API_DTYPE_FLOAT64));
  return dataset;
}

// A tree of LightGBM's text format. A negative child c is leaf ~c.
struct grown_tree {
  std::vector<double> input, threshold, left, right, leaf_value;
};

std::vector<grown_tree> grown_trees(void* booster, int rounds) {
  std::string text(1 << 22, '\0');
  for (std::int64_t length = 0;; text.resize(length)) {
    check(LGBM_BoosterSaveModelToString(booster, 0, rounds, 0, std::ssize(text), &length, text.data()));
    if (length <= std::ssize(text)) break;
  }
  std::vector<grown_tree> trees;
  for (auto const& line : split(std::string_view(text).substr(0, text.find("end of trees")), '\n')) {
    if (line.starts_with("Tree=")) trees.emplace_back();
    for (auto const& [key, field] :
         {std::pair<std::string_view, std::vector<double> grown_tree::*>{"split_feature=", &grown_tree::input},
          {"threshold=", &grown_tree::threshold},
          {"left_child=", &grown_tree::left},
          {"right_child=", &grown_tree::right},
          {"leaf_value=", &grown_tree::leaf_value}}) {
      if (!line.starts_with(key) || line.size() == key.size()) continue;
      for (auto const& word : split(line.substr(key.size()), ' '))
        (trees.back().*field).push_back(std::strtod(word.c_str(), nullptr));
    }
  }
  return trees;
}

// The largest float that is not above the threshold, so that floats fall on the same side of both.
float float_cut(double threshold) {
  auto const cut = static_cast<float>(threshold);
  return cut > threshold ? std::nextafter(cut, -std::numeric_limits<float>::infinity()) : cut;
}

tree_ensemble convert(std::vector<grown_tree> const& grown, std::size_t inputs) {
  tree_ensemble ensemble{thresholds(inputs)};
  for (auto const& one : grown) {
    for (std::size_t i = 0; i < one.input.size(); ++i) {
      ensemble.cuts[std::lround(one.input[i])].push_back(float_cut(one.threshold[i]));
    }
  }
  for (auto& cuts : ensemble.cuts) {
    std::ranges::sort(cuts);
    cuts.erase(std::ranges::unique(cuts).begin(), cuts.end());
    expect(cuts.size() < 256, "at most 255 thresholds for an input");
  }
  for (auto const& one : grown) {
    auto& [nodes, values] = ensemble.trees.emplace_back();
    std::vector<long> order{one.input.empty() ? -1 : 0};  // breadth first
    for (std::size_t i = 0; i < order.size(); ++i) {
      auto const at = order[i];
      values.push_back(at < 0 ? static_cast<float>(one.leaf_value[~at]) : 0);
      nodes.push_back(tree::leaf(i));
      if (at < 0) continue;
      auto const input = static_cast<std::uint16_t>(one.input[at]);
      auto const& cuts = ensemble.cuts[input];
      auto const bin = std::ranges::lower_bound(cuts, float_cut(one.threshold[at])) - cuts.begin();
      nodes.back() = {static_cast<std::uint32_t>(order.size()), input, static_cast<std::uint8_t>(bin)};
      order.insert(order.end(), {std::lround(one.left[at]), std::lround(one.right[at])});
    }
  }
  return ensemble;
}

}  // namespace

tree_ensemble fit_boosting(examples const& training, examples const& validation, boosting_settings const& settings,
                           run_context const& context, std::vector<double>* own_predictions) {
  if (std::ranges::all_of(training.y, [](float y) { return y == 0; })) return {thresholds(training.x.columns)};
  check(LGBM_RegisterLogCallback([](char const*) {}));
  auto const words = parameters(settings, context);
  auto const training_set = make_dataset(training, words, nullptr);
  bool const can_stop = std::ranges::any_of(validation.y, [](float y) { return y != 0; });
  auto const validation_set =
      can_stop ? make_dataset(validation, words, training_set.get()) : handle(nullptr, LGBM_DatasetFree);
  void* booster = nullptr;
  check(LGBM_BoosterCreate(training_set.get(), words.c_str(), &booster));
  handle const owner(booster, LGBM_BoosterFree);
  if (can_stop) check(LGBM_BoosterAddValidData(booster, validation_set.get()));

  auto const outputs_of = [&](int set, std::size_t rows) {
    std::vector<double> outputs(rows);
    std::int64_t length = 0;
    check(LGBM_BoosterGetPredict(booster, set, &length, outputs.data()));
    return outputs;
  };
  std::vector<float> gradient(settings.own_derivatives ? training.size() : 0), curvature(gradient.size());
  int best_round = 1;
  double best_loss = std::numeric_limits<double>::infinity();
  for (int round = 1, is_finished = 0; round <= std::min(settings.most_rounds, best_round + settings.patience);
       ++round) {
    context.progress("Boosting", static_cast<double>(round) / settings.most_rounds);
    if (settings.own_derivatives) settings.own_derivatives(outputs_of(0, training.size()), gradient, curvature);
    check(settings.own_derivatives
              ? LGBM_BoosterUpdateOneIterCustom(booster, gradient.data(), curvature.data(), &is_finished)
              : LGBM_BoosterUpdateOneIter(booster, &is_finished));
    if (is_finished != 0) break;
    double loss = -round;
    int losses = 0;
    if (can_stop && settings.own_loss) loss = settings.own_loss(outputs_of(1, validation.size()));
    if (can_stop && !settings.own_loss) check(LGBM_BoosterGetEval(booster, 1, &losses, &loss));
    if (loss < best_loss) std::tie(best_loss, best_round) = std::pair(loss, round);
  }
  if (own_predictions != nullptr) {
    own_predictions->resize(validation.size());
    std::int64_t length = 0;
    check(LGBM_BoosterPredictForMat(booster, validation.x.values.data(), C_API_DTYPE_FLOAT32,
                                    static_cast<int>(validation.size()), static_cast<int>(validation.x.columns), 1,
                                    C_API_PREDICT_RAW_SCORE, 0, best_round, "", &length, own_predictions->data()));
  }
  return convert(grown_trees(booster, best_round), training.x.columns);
}

}  // namespace tripcast::learn
