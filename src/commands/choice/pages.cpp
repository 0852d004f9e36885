#include "commands/choice/pages.h"

#include <algorithm>
#include <format>

#include "choice/evaluation.h"
#include "choice/explanation.h"
#include "report/series_charts.h"

namespace tripcast::commands {
namespace {

constexpr std::size_t most_segments_shown = 6;

void add_sets(report::page& page, choice::model::segment const& own, choice::survey_terms const& terms) {
  for (auto const& input : own.fitted->sets() | std::views::take(6)) {
    auto const& name = terms.attributes[input.attribute];
    std::vector x(std::from_range,
                  std::views::iota(-60, 61) | std::views::transform([&](int step) { return input.reach * step / 60; }));
    std::vector<report::choice> stages;
    for (auto const& [stage, sets] : {std::pair{"after training", &input.after}, {"before training", &input.before}}) {
      auto& lines = stages.emplace_back(stage).lines;
      for (auto const& [place, set] : *sets | std::views::enumerate) {
        lines.push_back({choice::comparison_words(name, place, sets->size()),
                         {std::from_range,
                          x | std::views::transform([&](double difference) { return input.grade(set, difference); })}});
      }
    }
    page.add("Sets for " + name,
             own.name.empty() ? "How far a difference counts as each description." : "Of " + own.name + ".",
             report::picker({name + " of B less that of A", "membership, 0 to 1"}, x, false, stages));
  }
}

}  // namespace

json without_empty_segment(json rows) {
  for (auto& row : rows) {
    if (row["segment"].get_ref<std::string const&>().empty()) row.erase("segment");
  }
  return rows;
}

json share_rows(choice::model const& fitted, loaded_choices const& survey, run_context const& context) {
  constexpr std::size_t most_names = 30;
  json rows = json::array();
  for (auto const& [index, name] : survey.segments | std::views::enumerate) {
    choice::tally scores;
    auto const cases = survey.cases.where([&](std::size_t one) { return survey.cases.segment[one] == index; });
    scores.add(cases, fitted, context);
    for (std::size_t k = 0; k < std::min(most_names, scores.observed.size()); ++k) {
      if (scores.modelled[k].sum == 0) continue;
      rows.push_back({{"segment", name},
                      {"alternative", survey.alternatives[k]},
                      {"cases", cases.cases()},
                      {"observed_percent", 100 * scores.observed[k].value()},
                      {"modelled_percent", 100 * scores.modelled[k].value()}});
    }
  }
  return without_empty_segment(rows);
}

void add_model_sections(report::page& page, choice::model const& fitted, loaded_choices const& survey,
                        run_context const& context) {
  for (auto const& [index, own] : fitted.segments | std::views::take(most_segments_shown) | std::views::enumerate) {
    json rows = json::array();
    for (auto const& rule : choice::strongest_rules(
             own, survey.cases.where([&](std::size_t one) { return survey.cases.segment[one] == index; })))
      rows.push_back({{"rank", rows.size() + 1},
                      {"rule", rule.sentence},
                      {"preference for the second, %", std::round(100 * rule.preference)},
                      {"cases", std::round(rule.cases)}});
    if (rows.empty()) continue;
    page.add(own.name.empty() ? "The strongest rules" : "The strongest rules of " + own.name,
             "Each compares two alternatives of a case, in the order of their names. A case counts as far as it fits "
             "the rule.",
             report::table(rows));
  }
  add_sets(page, fitted.segments[0], fitted.terms);
  constexpr std::array factors{0.5, 0.6, 0.7, 0.8, 0.9, 1.0, 1.1, 1.2, 1.35, 1.5};
  auto const sample = survey.cases.where([&](std::size_t one) { return one % (survey.cases.cases() / 1000 + 1) == 0; });
  std::vector<report::choice> curves;
  for (auto const& [k, name] : fitted.terms.attributes | std::views::take(12) | std::views::enumerate) {
    auto& lines = curves.emplace_back(name).lines;
    for (auto&& [alternative, shares] :
         std::views::zip(fitted.terms.alternatives, choice::response_curves(fitted, sample, k, factors, context)))
      lines.push_back(
          {alternative, {std::from_range, shares | std::views::transform([](double share) { return 100 * share; })}});
  }
  if (curves.empty()) return;
  std::vector const changes(
      std::from_range, factors | std::views::transform([](double factor) { return std::round(100 * factor - 100); }));
  page.add("Response curves",
           "Each alternative's share where it is offered, as its own attribute changes and the others' stay.",
           report::picker({"change, %", "share, %"}, changes, false, curves));
}

}  // namespace tripcast::commands
