// auto: a sum of utilities with weights that are not negative, which keeps it as monotone as its members.

#include <algorithm>
#include <format>

#include "choice/method.h"
#include "core/parallel.h"

namespace tripcast::choice {
namespace {

class blend_method : public method {
 public:
  std::vector<std::pair<double, shared_method>> members;

  std::vector<double> utilities(survey const& cases) const override {
    std::vector<double> sums(cases.rows());
    for (auto const& [weight, member] : members) {
      if (weight == 0) continue;
      std::ranges::transform(sums, member->utilities(cases), sums.begin(),
                             [&](double sum, double own) { return sum + weight * own; });
    }
    return sums;
  }

  std::vector<difference_sets> sets() const override { return members.at(0).second->sets(); }

  json save(model_file& file, std::string const& name) const override {
    json entries = json::array();
    for (auto const& [weight, member] : members)
      entries.push_back(
          {{"weight", weight}, {"method", member->save(file, std::format("{}.{}", name, entries.size()))}});
    return {{"form", "blend"}, {"members", entries}};
  }
};

}  // namespace

shared_method fit_blend(survey const& cases, guidance const& guide, json& weights, run_context const& context) {
  int const folds = cases.cases() < 3000 ? 4 : 3;  // a large survey gains nothing from a fourth
  constexpr std::array names{"anfis", "logit", "boosting"};
  auto const fold_of = cases.folds_by_person(folds, context.seed);
  std::vector<std::array<shared_method, names.size()>> fitted(folds);
  auto held_out = cases.grouped(names.size());
  run_context alone;  // folds share the threads out
  alone.threads = 1, alone.seed = context.seed, alone.stop_requested = context.stop_requested;
  parallel_for(
      context, 2 * fitted.size(),
      [&](std::size_t task) {
        std::size_t const fold = task % folds;
        std::vector<std::size_t> rows;
        auto const training = cases.where([&](std::size_t one) { return std::cmp_not_equal(fold_of[one], fold); }),
                   validation = cases.where([&](std::size_t one) { return std::cmp_equal(fold_of[one], fold); }, &rows);
        auto const keep = [&](std::size_t k, shared_method const& member) {
          fitted.at(fold).at(k) = member;
          for (auto const& [row, utility] : std::views::zip(rows, member->utilities(validation)))
            held_out.x.row(row)[k] = static_cast<float>(utility);
        };
        if (std::cmp_less(task, folds))
          return keep(0, fit_fuzzy(training, guide, fuzzy_parts::rules_and_context, alone));
        auto const plain = fit_fuzzy(training, guide, fuzzy_parts::utility_only, alone);
        auto const boosted = std::make_shared<blend_method>();
        boosted->members = {{1, plain}, {1, fit_trees(training, validation, *plain, guide, alone)}};
        keep(1, plain), keep(2, boosted);
      },
      "Cross-validating");
  // A firm ridge, since members that agree cannot be told apart and are then best averaged.
  learn::penalised_fit mix{std::vector<double>(names.size()), {5 * guide.design_effect}};
  learn::fit_by_evidence(held_out, std::vector<learn::weight_prior>(names.size(), {0, true}), mix, context);
  auto const made = std::make_shared<blend_method>();
  for (auto const& [k, name] : names | std::views::enumerate) {
    weights[name] = mix.weights[k];
    for (auto const& own : fitted) made->members.emplace_back(mix.weights[k] / folds, own.at(k));
  }
  return made;
}

shared_method load_blend(json const& entry, model_file const& file) {
  auto const made = std::make_shared<blend_method>();
  for (auto const& member : entry.at("members"))
    made->members.emplace_back(member.at("weight").get<double>(), load_method(member.at("method"), file));
  return made;
}

}  // namespace tripcast::choice
