#include <algorithm>
#include <format>

#include "choice/evaluation.h"
#include "commands/choice/pages.h"
#include "core/text.h"
#include "report/series_charts.h"

namespace tripcast::commands {
namespace {

std::vector<choice::fit_settings> methods_to_test(choice::survey const& cases, call const& job) {
  std::vector<choice::fit_settings> methods;
  for (auto const& name : job.args.has("method") ? job.args.all("method") : choice::method_names())
    methods.push_back(settings_of(job.args, name, false));
  // Unasked, the textbook is tried only where it is quick.
  if (job.args.has("textbook") ||
      (!job.args.has("method") && cases.terms.attributes.size() <= 3 &&
       choice::fits_textbook(cases.terms.attributes.size(), static_cast<std::size_t>(job.args.number("sets")))))
    methods.push_back(settings_of(job.args, "anfis", true));
  return methods;
}

json crossed_rows(std::span<choice::method_tallies const> all, std::span<std::string const> names) {
  json rows = json::array();
  for (auto const& own : all.first(all.size() - 1)) {
    // Each case is in four of the five training sets.
    for (auto const& [part, scores, times] : {std::tuple{"training", &own.training, 4}, {"test", &own.test, 1}}) {
      for (auto const& [name, counts] : std::views::zip(names, scores->crossed)) {
        auto& row = rows.emplace_back(json{{"method", own.name}, {"cases", part}, {"chosen", name}});
        for (auto const& [picked, count] : std::views::zip(names, counts))
          row["picked " + picked] = std::round(count / times);
      }
    }
  }
  return rows;
}

json calibration_chart(std::span<choice::method_tallies const> all) {
  std::vector<report::choice> choices;
  for (auto const& own : all.first(all.size() - 1)) {
    auto& lines = choices.emplace_back(own.name, std::vector<report::series>{{"chosen"}, {"modelled"}}).lines;
    for (auto const& [said, seen] : own.test.calibration)
      lines[0].values.push_back(100 * seen.value()), lines[1].values.push_back(100 * said.value());
  }
  return report::picker({"modelled probability, %", "per cent"},
                        std::array<double, 10>{5, 15, 25, 35, 45, 55, 65, 75, 85, 95}, false, choices);
}

result run_evaluate(call const& job) {
  auto const survey = read_choices(job);
  auto const all =
      choice::cross_validate(survey->cases, survey->segments, methods_to_test(survey->cases, job), job.context);
  json scores = json::array(), shares = json::array();
  for (auto const& own : all) {
    scores.push_back({{"method", own.name},
                      {"accuracy", own.test.accuracy.value()},
                      {"log_loss", own.test.log_loss.value()},
                      {"training_accuracy", own.training.accuracy.value()},
                      {"training_log_loss", own.training.log_loss.value()}});
  }
  for (std::size_t k = 0; k < std::min<std::size_t>(survey->alternatives.size(), 30); ++k) {
    auto& row = shares.emplace_back(
        json{{"alternative", survey->alternatives[k]}, {"observed", all[0].test.observed[k].value()}});
    for (auto const& own : all | std::views::take(all.size() - 1)) row[own.name] = own.test.modelled[k].value();
  }
  auto const best = std::ranges::min_element(all.begin(), all.end() - 1, {},
                                             [](auto const& own) { return own.test.log_loss.value(); });
  auto const crossed = crossed_rows(all, survey->alternatives);
  json summary{
      {"finding", std::format("On people that it has not seen, {} does best: it picks {:.0f}% of the choices, where "
                              "the shares alone pick {:.0f}%.",
                              best->name, 100 * best->test.accuracy.value(), 100 * all.back().test.accuracy.value())},
      {"scores", scores},
      {"shares", shares},
      {"cross_classification", crossed},
      {"for_json", {"cross_classification"}},
      {"next", "`tripcast choice fit --report` shows a model's rules."}};
  return {
      {},
      [summary] { return summary; },
      [=](report::page& page) {
        page.add(
            "Scores",
            "Over five folds of people. A lower log loss is better; a gap between training and test is overfitting.",
            report::table(scores));
        page.add("Calibration", "On unseen people. The two lines meet where the probabilities can be believed.",
                 calibration_chart(all));
        page.add("Observed and modelled shares", "On unseen people.", report::table(shares));
        if (!crossed.empty())
          page.add("What was chosen, and what was picked",
                   "Cases. Training is the mean of the folds, scaled to the whole survey.", report::table(crossed));
      }};
}

}  // namespace

command choice_evaluate() {
  return {
      "choice",
      "evaluate",
      "Compare the methods on people that they have not seen",
      "Five folds of whole people, beside the alternatives' shares alone. The textbook ANFIS takes part with "
      "--textbook, or with up to three attributes.",
      choice_options() + std::vector{methods_option(choice::method_names())} + textbook_options() + report_options(),
      {},
      run_evaluate};
}

}  // namespace tripcast::commands
