#include "choice/evaluation.h"

#include <algorithm>
#include <cmath>

#include "core/parallel.h"
#include "core/random.h"
#include "core/text.h"

namespace tripcast::choice {
namespace {

void add_baseline(survey const& training, survey const& cases, tally& scores) {
  std::vector<double> chosen(cases.terms.alternatives.size(), 0.5), offered(chosen.size(), 1), utilities;
  for (std::size_t row = 0; row < training.rows(); ++row)
    chosen[training.alternative[row]] += training.share[row], ++offered[training.alternative[row]];
  utilities.assign_range(cases.alternative |
                         std::views::transform([&](id_index one) { return std::log(chosen[one] / offered[one]); }));
  std::vector<std::size_t> picks(cases.cases());
  for (std::size_t one = 0; one < picks.size(); ++one) picks[one] = cases.best_row(one, utilities);
  scores.add(cases, shares_from(cases, utilities), picks);
}

// [segment, then all][alternative]
std::vector<double> mean_shares(survey const& cases, std::size_t segments, std::size_t alternatives,
                                std::span<double const> shares) {
  std::vector<double> sums((segments + 1) * alternatives), weights(segments + 1);
  for (std::size_t one = 0; one < cases.cases(); ++one) {
    for (std::size_t const part : {std::size_t{cases.segment[one]}, segments}) {
      weights[part] += cases.weight[one];
      for (auto const row : cases.rows_of(one))
        sums[part * alternatives + cases.alternative[row]] += cases.weight[one] * shares[row];
    }
  }
  for (std::size_t i = 0; i < sums.size(); ++i) sums[i] /= weights[i / alternatives];
  return sums;
}

}  // namespace

void tally::add(survey const& cases, std::span<double const> shares, std::span<std::size_t const> picks) {
  constexpr std::size_t most_crossed = 12;
  auto const names = cases.terms.alternatives.size();
  observed.resize(names), modelled.resize(names);
  if (names <= most_crossed) crossed.resize(names, std::vector<double>(names));
  double total = 0;
  for (std::size_t one = 0; one < cases.cases(); ++one) {
    double const weight = cases.weight[one];
    auto const given = std::span(cases.share).subspan(cases.starts[one], cases.rows_of(one).size());
    float const best = std::ranges::max(given);
    double loss = 0;
    for (auto const row : cases.rows_of(one)) {
      loss -= cases.share[row] * std::log(std::max(shares[row], 1e-15));
      observed[cases.alternative[row]].sum += weight * cases.share[row],
          modelled[cases.alternative[row]].sum += weight * shares[row];
      auto& [said, seen] = calibration.at(std::min<std::size_t>(9, static_cast<std::size_t>(10 * shares[row])));
      said.add(shares[row], weight), seen.add(cases.share[row], weight);
      if (cases.share[row] == best && !crossed.empty())
        crossed[cases.alternative[row]][cases.alternative[picks[one]]] +=
            weight / static_cast<double>(std::ranges::count(given, best));
    }
    log_loss.add(loss, weight), accuracy.add(cases.share[picks[one]] == best ? 1 : 0, weight);
    total += weight;
  }
  for (std::size_t k = 0; k < names; ++k) observed[k].weight = modelled[k].weight += total;
}

void tally::add(survey const& cases, model const& fitted, run_context const& context) {
  auto const utilities = fitted.utilities(cases, context);
  add(cases, shares_from(cases, utilities), fitted.picks(cases, utilities));
}

std::vector<method_tallies> cross_validate(survey const& cases, std::span<std::string const> segment_names,
                                           std::span<fit_settings const> methods, run_context& context) {
  constexpr int folds = 5;
  if (cases.people() < folds)
    throw input_error("", "the survey has only " + counted(cases.people(), "respondent"),
                      "Testing on unseen people needs five.");
  auto const fold_of = cases.folds_by_person(folds, context.seed);
  std::vector<method_tallies> all(methods.size() + 1);
  all.back().name = "shares alone";
  for (int fold = 0; fold < folds; ++fold) {
    auto const training = cases.where([&](std::size_t one) { return fold_of[one] != fold; }),
               test = cases.where([&](std::size_t one) { return fold_of[one] == fold; });
    for (auto&& [settings, own] : std::views::zip(methods, all)) {
      context.progress("Cross-validating", static_cast<double>(fold) / folds);
      auto const fitted = model::fit(training, segment_names, settings, context);
      own.name = fitted.method_name;
      own.training.add(training, fitted, context), own.test.add(test, fitted, context);
    }
    add_baseline(training, training, all.back().training), add_baseline(training, test, all.back().test);
  }
  return all;
}

std::vector<share_change> compare_shares(model const& fitted, survey const& before, survey const& after,
                                         run_context const& context) {
  constexpr std::size_t draws = 200;
  std::size_t const segments = fitted.segments.size(), alternatives = std::ranges::max(before.alternative) + 1;
  std::array const surveys{&before, &after};
  std::array const utilities{fitted.utilities(before, context), fitted.utilities(after, context)};
  // Draw 0 is the estimate itself. The others move each utility by an error of the logit's terms.
  std::vector<std::array<std::vector<double>, 2>> drawn(draws + 1);
  parallel_for(context, draws + 1, [&](std::size_t draw) {
    for (std::size_t side = 0; side < 2; ++side) {
      auto const& cases = *surveys.at(side);
      auto moved = utilities.at(side);
      for (std::size_t part = 0; part < segments && draw > 0; ++part) {
        auto const errors = logit::utilities_at(
            cases,
            fitted.segments[part].plain.drawn_error(random_stream(context.seed).branch(draw).branch(part).bits()));
        for (std::size_t one = 0; one < cases.cases(); ++one) {
          for (auto const row : cases.rows_of(one)) moved[row] += cases.segment[one] == part ? errors[row] : 0;
        }
      }
      drawn[draw].at(side) = mean_shares(cases, segments, alternatives, shares_from(cases, std::move(moved)));
    }
  });
  std::vector<share_change> changes;
  for (std::size_t i = segments > 1 ? 0 : alternatives; i < drawn[0][0].size(); ++i) {
    if (!(drawn[0][0][i] > 0)) continue;
    std::vector steps(std::from_range,
                      drawn | std::views::transform([&](auto const& one) { return one[1][i] - one[0][i]; }));
    double const step = steps[0];
    changes.emplace_back(i / alternatives < segments ? i / alternatives : no_id, i % alternatives, drawn[0][0][i],
                         drawn[0][1][i], std::min(step, quantile(steps, 0.1)), std::max(step, quantile(steps, 0.9)));
  }
  return changes;
}

}  // namespace tripcast::choice
