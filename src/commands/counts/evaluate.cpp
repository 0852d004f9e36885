#include <algorithm>
#include <format>
#include <numeric>

#include "commands/counts/commands.h"
#include "commands/counts/pages.h"
#include "core/text.h"
#include "counts/evaluation.h"
#include "counts/model.h"

namespace tripcast::commands {
namespace {

struct evaluation {
  counted_network network;
  counts::test_plan plan;
  std::vector<counts::method_score> scores;
  counts::day_patterns patterns;
  json summary;
};

counts::test_plan plan_of(counted_network const& network, arguments const& args) {
  auto const& roots = network.past.roots;
  auto const days = static_cast<int>(roots.days());
  int const test_days = args.has("test-days") ? args.whole_number("test-days") : std::min(365, days / 3);
  if (test_days < 1 || days - test_days < 7) {
    throw input_error("", std::format("{} of counts are too few to test on", counted(days, "day")),
                      "Give at least a week to fit on, and then the days to test on.");
  }
  counts::test_plan plan{test_days,
                         std::min(args.whole_number("folds"), test_days),
                         args.has("patterns") ? args.whole_number("patterns") : 0UL,
                         args.has("method") ? id_pool(args.all("method")).names() : counts::method_names(),
                         {},
                         std::min(test_days, most_shown_days)};
  std::vector<std::uint8_t> is_wanted(roots.sensors);
  for (std::size_t sensor = 0; sensor < roots.sensors; ++sensor) {
    is_wanted[sensor] = counts::known_values({roots.at(sensor, roots.end_day - plan.shown_days).data(),
                                              plan.shown_days * roots.periods}) > 0
                            ? 1
                            : 0;
  }
  plan.shown_sensors = sensors_to_show(is_wanted);
  return plan;
}

json score_rows(std::vector<counts::method_score> const& scores) {
  json rows = json::array();
  for (auto const& one : scores) {
    double const hours = one.errors.count();
    rows.push_back({{"method", one.name},
                    {"geh5", one.mean_of_worst(one.daily_geh5.size())},
                    {"worst50", one.mean_of_worst(50)},
                    {"wmape", one.errors.wmape()},
                    {"coverage", one.has_intervals ? 100 * one.covered / hours : no_number},
                    {"tag_bands", 100 * one.within_band / hours}});
  }
  return rows;
}

void draw(evaluation const& found, report::page& page, run_context const& context) {
  auto const& [network, plan, scores, patterns, summary] = found;
  page.add("Forecasts of later days",
           std::format("The last {} in {}, each forecast from the days before it. All figures are per cent. Worst 50 "
                       "is the mean GEH < 5 share of the worst 50 days; "
                       "coverage is that of the 80% interval; TAG bands are the DfT's flow criterion, for which 85 is "
                       "the guideline.",
                       counted(plan.test_days, "day"), counted(plan.folds, "period")),
           report::table(summary["later_days"]));
  std::vector<report::series> curves;
  for (auto const& one : scores) std::ranges::sort(curves.emplace_back(one.name, one.daily_geh5).values);
  std::vector<double> ranks(curves[0].values.size());
  std::iota(ranks.begin(), ranks.end(), 1);
  page.add("Daily share of GEH below 5", "Each method's test days, worst first. Higher is better.",
           report::lines({"test days, from the worst", "% of sensor-hours"}, ranks, curves));
  page.add("Telling the pattern from the calendar",
           "Per cent of days, in five random folds as in the Aimsun article. Random folds flatter: a hidden day's "
           "neighbours are seen.",
           report::table(summary["pattern_accuracy"]));
  auto const& roots = network.past.roots;
  auto const first = roots.end_day - plan.shown_days;
  std::vector<report::choice> choices;
  for (std::size_t i = 0; i < plan.shown_sensors.size(); ++i) {
    auto const sensor = plan.shown_sensors[i];
    choices.push_back(
        forecast_choice(network.sensors[sensor], scores[0].shown, i, plan.shown_sensors.size(), roots.periods));
    choices.back().lines.push_back(counted_flows(roots, sensor, first, roots.end_day));
  }
  page.add("Each detector",
           std::format("{} from the calendar alone, over the last {}, for {} of {}.", scores[0].name,
                       counted(plan.shown_days, "test day"), choices.size(), counted(roots.sensors, "sensor")),
           report::picker({"local time", flow_unit(roots.periods)}, period_times(first, roots.end_day, roots.periods),
                          true, choices));
  add_pattern_sections(page, patterns, network, context);
  add_fault_sections(page, network);
}

result run_evaluate(call const& job) {
  auto const found = std::make_shared<evaluation>(read_network(job, true));
  auto& [network, plan, scores, patterns, summary] = *found;
  plan = plan_of(network, job.args);
  scores = counts::score_methods(network.flows, network.past, network.facts, plan, job.context);
  if (scores[0].daily_geh5.empty())
    throw input_error("", "no sensor has counts both before and in the test days", "Choose other --test-days.");
  patterns =
      counts::find_patterns({network.past, network.facts, plan.patterns, job.context}, counts::classifier_kind::forest);
  json accuracy = json::array();
  for (auto const* name : {"forest", "logistic"}) {
    auto const test = counts::cross_validate(counts::classifier_named(name), patterns.examples, patterns.count,
                                             counts::pattern_classifier::study_trees, job.context);
    accuracy.push_back({{"method", name}, {"train", 100 * test.train_accuracy}, {"test", 100 * test.test_accuracy}});
  }
  auto const rows = score_rows(scores);
  auto const& best = *std::max_element(rows.begin(), rows.end() - 1, [](json const& a, json const& b) {
    auto const rank = [](json const& row) {
      return row["method"] == "auto, a day ahead" ? -1 : row["geh5"].get<double>();
    };
    return rank(a) < rank(b);
  });
  summary = {{"finding",
              std::format("On later days, from the calendar alone, {} has GEH below 5 in {:.1f}% of sensor-hours and a "
                          "WMAPE of {:.1f}%, against {:.1f}% and {:.1f}% for the weekday median.",
                          best["method"].get<std::string>(), best["geh5"].get<double>(), best["wmape"].get<double>(),
                          rows.back()["geh5"].get<double>(), rows.back()["wmape"].get<double>())},
             {"test_days", plan.test_days},
             {"units", "per cent; geh5 is the share of GEH below 5, and worst50 that on the worst 50 days"},
             {"patterns", patterns.count},
             {"later_days", rows},
             {"pattern_accuracy", accuracy}};
  summary.update(describe(network));
  summary["next"] =
      std::format("`tripcast counts fit --method {}` fits it to all the counts.", best["method"].get<std::string>());
  return {{},
          [found] { return found->summary; },
          [found, job](report::page& page) { draw(*found, page, job.context); },
          {{"faults", [found] { return fault_table(found->network); }}}};
}

}  // namespace

command counts_evaluate() {
  return {
      "counts",
      "evaluate",
      "Test every method on later days, beside the weekday median",
      "Cuts the last days into successive periods, and forecasts each from the days before it. Scores are by the hour, "
      "over the counts that pass screening.",
      count_file_options() + day_fact_options() +
          std::vector{methods_option(counts::method_names()), patterns_option(),
                      whole_option("test-days", "how many of the last days to test on (default: a third, at most 365)",
                                   "", 1, 10000),
                      whole_option("folds", "how many periods to cut them into", "3", 1, 52), faults_option()} +
          report_options(),
      {},
      run_evaluate};
}

}  // namespace tripcast::commands
