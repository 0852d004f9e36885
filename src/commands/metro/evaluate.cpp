#include <algorithm>
#include <format>

#include "commands/metro/commands.h"
#include "commands/metro/entries_page.h"
#include "commands/metro/inputs.h"
#include "core/text.h"
#include "metro/evaluation.h"
#include "report/charts.h"

namespace tripcast::commands {
namespace {

struct evaluation {
  calendar days;
  metro::flow_table flows;
  metro::forecast_settings settings;
  std::int64_t first = 0;
  std::vector<metro::horizon_score> scores;
  json summary;
  std::vector<std::string> labels;
};

void draw(evaluation const& found, report::page& page, run_context const& context) {
  page.add("Forecasts of later days",
           "Over all pairs, zeros included; MAPE over the pairs with trips. Entries are row sums, and coverage is that "
           "of their 80% interval, in per cent.",
           report::table(found.summary["later_days"]));
  for (auto const& [name, unit, measure] : {std::tuple{"RMSE", "trips a pair and slot", &learn::error_sums::rmse},
                                            {"WMAPE", "% of trips", &learn::error_sums::wmape},
                                            {"MAPE", "% of a pair's trips", &learn::error_sums::mape}}) {
    std::vector<report::series> lines;
    auto const hours = found.scores[0].by_hour | std::views::keys;
    for (auto const& one : found.scores) {
      if (one.horizon != found.settings.horizons[0]) continue;
      auto& line = lines.emplace_back(one.method);
      for (auto const& [hour, sums] : one.by_hour) line.values.push_back((sums.*measure)());
    }
    page.add(std::format("{} by hour", name), "At the shortest horizon.",
             report::lines({"hour of the day", unit}, std::vector<double>(hours.begin(), hours.end()), lines));
  }
  add_entries_picker(page, {found.flows, found.days, found.settings, context}, found.labels, found.first,
                     found.scores[0].shown, found.scores[0].method + " at the shortest horizon, on the test days.");
}

result run_evaluate(call const& job) {
  auto const found = std::make_shared<evaluation>(calendar_of(job), read_flows(job, {}, true));
  auto& [days, flows, settings, first, scores, summary, labels] = *found;
  labels = station_labels(flows.stations, job);
  settings = forecast_settings_of(flows, job);
  metro::observed const known{flows, days, settings, job.context};
  auto const& clock = settings.clock;
  int const end_day = clock.day_of_slot(clock.slot_from(flows.slots.rbegin()->first + 1) - 1) + 1,
            span = end_day - clock.day_of_slot(known.first_slot());
  int const test_days = job.args.has("test-days") ? job.args.whole_number("test-days") : std::clamp(span / 5, 1, 7);
  if (span - test_days < 2)
    throw input_error(job.args.text("od"), counted(span, "day") + " are too few to test on",
                      "Give at least two days to fit on, and then the days to test on.");
  first = clock.first_slot_of(end_day - test_days);
  scores = metro::score_methods(
      known, first, job.args.has("method") ? id_pool(job.args.all("method")).names() : metro::method_names());
  json rows = json::array(), by_hour = json::array();
  for (auto const& one : scores) {
    rows.push_back({{"method", one.method},
                    {"horizon", one.horizon},
                    {"rmse", one.pairs.rmse()},
                    {"wmape", one.pairs.wmape()},
                    {"mape", one.pairs.mape()},
                    {"entries_wmape", one.entries.wmape()},
                    {"coverage", 100 * one.covered / one.with_interval}});
  }
  for (auto const& [hour, sums] : scores[0].by_hour)
    by_hour.push_back({{"method", scores[0].method},
                       {"hour", hour},
                       {"rmse", sums.rmse()},
                       {"wmape", sums.wmape()},
                       {"mape", sums.mape()}});
  auto const& best =
      *std::ranges::min_element(scores, {}, [](auto const& one) { return std::pair(one.horizon, one.pairs.rmse()); });
  std::vector<std::string> baselines;
  for (auto const& one : scores) {
    if (one.horizon == best.horizon && one.method != best.method &&
        (one.method == "average" || one.method == "last week"))
      baselines.push_back(readable(one.pairs.rmse()) + " for " +
                          (one.method == "average" ? "the historical average" : one.method));
  }
  summary = {{"finding", std::format("On the last {}, {} ahead, {} does best: RMSE {} trips a pair, against {}.",
                                     counted(test_days, "day"), counted(best.horizon, "slot"), best.method,
                                     readable(best.pairs.rmse()), join(baselines, " and "))},
             {"units", "RMSE in trips a pair and slot; the rest in per cent"},
             {"delay_slots", settings.delay_slots},
             {"later_days", rows},
             {"by_hour", by_hour},
             {"next", best.method == "last week"
                          ? "No method beats last week here."
                          : std::format("`tripcast metro fit --method {}` fits it to all the days.", best.method)}};
  return {
      {}, [found] { return found->summary; }, [found, job](report::page& page) { draw(*found, page, job.context); }};
}

}  // namespace

command metro_evaluate() {
  return {"metro",
          "evaluate",
          "Test every method on later days, beside the average and last week",
          "Fits on the earlier days and replays the last ones, knowing at each slot only what an operator would.",
          std::vector{flows_input(), methods_option(metro::method_names()),
                      whole_option("test-days", "how many of the last days to test on (default: a fifth, at most 7)",
                                   "", 1, 3660)} +
              calendar_options() + forecast_options() + std::vector{entries_option(), station_table_option()} +
              report_options(),
          {},
          run_evaluate};
}

}  // namespace tripcast::commands
