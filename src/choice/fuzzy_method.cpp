// Plain ANFIS: a logit's utility plus fuzzy rules, trained by cross-entropy.

#include <algorithm>
#include <cmath>
#include <numeric>

#include "choice/fuzzy_terms.h"
#include "core/parallel.h"

namespace tripcast::choice {
namespace {

class fuzzy_method : public method {
 public:
  fuzzy_method(fuzzy_terms terms, std::vector<double> weights)
      : terms_(std::move(terms)), weights_(std::move(weights)) {
    model_file::check(weights_.size() == terms_.priors().size(), "weights");
  }

  std::vector<double> utilities(survey const& cases) const override {
    constexpr std::size_t together = 256;
    std::vector<double> sums;
    for (std::size_t begin = 0; begin < cases.cases(); begin += together) {
      auto const end = std::min(begin + together, cases.cases());
      learn::input_matrix x(cases.starts[end] - cases.starts[begin], weights_.size());
      terms_.fill(cases, begin, end, x);
      for (std::size_t row = 0; row < x.rows; ++row)
        sums.push_back(std::transform_reduce(weights_.begin(), weights_.end(), x.row(row), 0.0));
    }
    return sums;
  }

  std::vector<difference_sets> sets() const override {
    std::vector<difference_sets> all;
    for (auto const& own : terms_.merits) {
      if (own.shift > 0 || own.peaks.empty() || !terms_.has_rules) continue;
      auto const triangles = [&](double stretch) {
        std::vector<double> peaks{0};
        for (double const peak : own.peaks)
          peaks.insert(peaks.begin(), -stretch * peak), peaks.push_back(stretch * peak);
        peaks.insert(peaks.begin(), -1e9), peaks.push_back(1e9);  // the outer sets stay at 1
        return std::vector(std::from_range, peaks | std::views::adjacent_transform<3>([](double a, double b, double c) {
                                              return learn::fuzzy_set{a, b, c};
                                            }));
      };
      all.emplace_back(own.attribute, learn::set_shape::triangle, own.unit,
                       1.3 * own.unit * own.peaks.back() * std::max(own.stretch, 1.0), triangles(1),
                       triangles(own.stretch));
    }
    return all;
  }

  json save(model_file&, std::string const&) const override {
    return {{"form", "fuzzy"}, {"terms", terms_}, {"weights", weights_}};
  }

 private:
  fuzzy_terms terms_;
  std::vector<double> weights_;
};

learn::grouped_rows design_for(fuzzy_terms const& terms, survey const& cases, guidance const& guide) {
  auto data = cases.grouped(terms.priors().size());
  terms.fill(cases, 0, cases.cases(), data.x);
  for (auto& weight : data.weight) weight /= static_cast<float>(guide.design_effect);
  return data;
}

// Rules on two inputs go to the few that matter most, so that their number stays small.
std::vector<std::array<std::size_t, 2>> strongest_pairs(std::span<merit const> merits, std::span<double const> weights,
                                                        std::size_t most_inputs) {
  std::vector strongest(std::from_range, std::views::iota(0UZ, merits.size()));
  std::erase_if(strongest, [&](std::size_t k) { return merits[k].peaks.empty(); });
  std::ranges::stable_sort(strongest, std::greater{}, [&](std::size_t k) { return weights[k]; });
  strongest.resize(std::min(strongest.size(), most_inputs));
  std::vector<std::array<std::size_t, 2>> pairs;
  for (auto const [a, b] : std::views::cartesian_product(strongest, strongest)) {
    if (merits[a].attribute < merits[b].attribute) pairs.push_back({a, b});
  }
  return pairs;
}

// A step for each input's sets, to the top of the parabola through three trials, held back by a prior.
void stretch_sets(fuzzy_terms& terms, survey const& all, guidance const& guide, std::span<double const> weights,
                  run_context const& context) {
  constexpr double trial = 0.25, prior_curve = 20;
  auto const cases = all.where([&](std::size_t one) { return one % (all.cases() / 2000 + 1) == 0; });
  auto const data = design_for(terms, cases, guide);
  double const here = learn::likelihood_at(data, weights, learn::derivatives::none, context).value;
  std::vector<double> values(2 * terms.merits.size());
  parallel_for(context, 2, [&](std::size_t side) {
    auto tried = data;
    for (std::size_t k = 0; k < terms.merits.size(); ++k) {
      auto changed = terms;
      changed.merits[k].stretch *= std::exp(side == 0 ? -trial : trial);
      changed.fill(cases, 0, cases.cases(), tried.x);
      values[2 * k + side] = learn::likelihood_at(tried, weights, learn::derivatives::none, context).value;
    }
  });
  for (std::size_t k = 0; k < terms.merits.size(); ++k) {
    double const slope =
        (values[2 * k + 1] - values[2 * k]) / (2 * trial) - prior_curve * std::log(terms.merits[k].stretch);
    double const curve = std::max(0.0, (2 * here - values[2 * k] - values[2 * k + 1]) / (trial * trial)) + prior_curve;
    terms.merits[k].stretch *= std::exp(std::clamp(slope / curve, -2 * trial, 2 * trial));
  }
}

}  // namespace

shared_method fit_fuzzy(survey const& cases, guidance const& guide, fuzzy_parts parts, run_context const& context) {
  constexpr std::size_t most_labels = 12;
  // Constants say that the alternatives' names mean something.
  fuzzy_terms terms{
      .merits = merits_of(cases, guide.directions),
      .labels = cases.terms.constants.empty() ? 0 : std::min(cases.terms.alternatives.size(), most_labels)};
  learn::penalised_fit fit;
  learn::fit_by_evidence(design_for(terms, cases, guide), terms.priors(), fit, context);
  if (parts == fuzzy_parts::utility_only) return std::make_shared<fuzzy_method>(terms, fit.weights);
  terms.has_rules = true;
  terms.pairs = strongest_pairs(terms.merits, fit.weights, cases.cases() < 600 ? 3 : 6);
  if (parts == fuzzy_parts::rules_and_context) terms.traits = traits_of(cases);
  auto const priors = terms.priors();
  fit.weights.resize(priors.size());
  fit.ridges.resize(std::ranges::max(priors, {}, &learn::weight_prior::family).family + 1, 10);
  learn::fit_by_evidence(design_for(terms, cases, guide), priors, fit, context);
  if (parts == fuzzy_parts::rules) {  // in a blend the trees do this work
    stretch_sets(terms, cases, guide, fit.weights, context);
    learn::fit_by_evidence(design_for(terms, cases, guide), priors, fit, context);
  }
  return std::make_shared<fuzzy_method>(terms, fit.weights);
}

shared_method load_fuzzy(json const& entry) {
  return std::make_shared<fuzzy_method>(entry.at("terms").get<fuzzy_terms>(),
                                        entry.at("weights").get<std::vector<double>>());
}

}  // namespace tripcast::choice
