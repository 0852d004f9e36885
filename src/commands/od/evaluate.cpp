#include <algorithm>
#include <format>

#include "commands/od/commands.h"
#include "commands/od/inputs.h"
#include "commands/od/pages.h"
#include "commands/options.h"
#include "core/text.h"
#include "od/evaluation.h"
#include "report/charts.h"

namespace tripcast::commands {
namespace {

struct evaluation {
  surveyed_city data;
  od::holdout origins;
  std::vector<od::scored_estimate> unseen;  // the methods in the order asked for, then the baselines
  std::size_t methods = 0, best = 0;
  json summary;
};

json score_table(std::vector<od::scored_estimate> const& results) {
  std::vector<od::method_score> scores;
  scores.reserve(results.size());
  for (auto const& one : results) scores.push_back(one.score);
  std::ranges::stable_sort(scores, {}, [](auto const& score) { return score.test.rmse(); });
  json rows = json::array();
  for (auto const& [method, train, test, mssim, seconds] : scores) {
    rows.push_back({{"method", method},
                    {"train_r2", train.r2()},
                    {"test_r2", test.r2()},
                    {"rmse", test.rmse()},
                    {"mape", test.mape()},
                    {"cpc", test.cpc()},
                    {"mssim", mssim},
                    {"seconds", seconds}});
  }
  return rows;
}

std::vector<std::string> methods_asked(arguments const& args) {
  if (args.has("method")) return id_pool(args.all("method")).names();
  std::vector<std::string> names;
  for (auto const& method : od::methods()) names.push_back(method.name);
  return names;
}

void draw(evaluation const& found, report::page& page, arguments const& args) {
  auto const& city = found.data.city;
  auto const& first = found.unseen[0].score.method;
  page.add("On origins that the methods never saw",
           "A quarter of the origins was hidden. Best RMSE first. MSSIM rewards zeros in a sparse matrix, so do not "
           "rank by it. "
           "The charts that compare methods below use these hidden origins.",
           report::table(found.summary["held_out_origins"]));
  page.add("On a random quarter of the cells",
           "The study's test. It flatters, since a hidden cell's own pair is known at the other hours.",
           report::table(found.summary["random_cells"]));
  auto const add_bars = [&](char const* heading, std::string const& caption, char const* axis, json const& rows,
                            char const* label, char const* value) {
    std::vector<std::string> labels;
    std::vector<double> values;
    for (auto const& row : rows) labels.push_back(row[label]), values.push_back(row[value]);
    if (!rows.empty()) page.add(heading, caption, report::bars(axis, labels, values));
  };
  add_bars("What each input explains alone", "By a straight line through the known cells.", "adjusted R²",
           found.summary["each_input"], "input", "adjusted_r2");
  add_bars("What is lost without each source",
           "Refitting " + first + " without it, on the hidden origins. Below zero, it did no good there.", "R² lost",
           found.summary["without_source"], "source", "r2_lost");

  std::vector<named_matrix> compared{{"survey", masked_rows(found.data.truth.trips, found.origins.is_tested, city)}};
  for (std::size_t i = 0; i < found.methods; ++i) {
    auto const& one = found.unseen[i];
    compared.insert(i == found.best ? compared.begin() + 1 : compared.end(),
                    {one.score.method, masked_rows(one.trips, found.origins.is_tested, city)});
  }
  std::vector<std::uint8_t> const every_cell;
  auto const& best = found.unseen[found.best];
  add_matrix_sections(page, {best.score.method + " estimate", masked_rows(best.trips, every_cell, city)}, compared,
                      *city.zones, &city, args);
}

result run_evaluate(call const& job) {
  auto const found = std::make_shared<evaluation>(read_surveyed_city(job));
  job.files.require_columns_used();
  auto const& [settings, city, truth] = found->data;
  od::fit_task const task{city, truth, job.args.whole_number("restarts"), job.context};
  auto const names = methods_asked(job.args);
  found->origins = od::hold_out_origins(truth, *city.cells, job.context);
  auto const random_cells = score_table(od::score_methods(names, od::hold_out_cells(truth, job.context), task));
  found->unseen = od::score_methods(names, found->origins, task);
  found->methods = names.size();
  auto const rmse = [](od::scored_estimate const& one) { return one.score.test.rmse(); };
  std::span const scored(found->unseen);
  found->best = std::ranges::min_element(scored.first(names.size()), {}, rmse) - scored.begin();
  auto const& best = scored[found->best].score;
  auto const& baseline = std::ranges::min_element(scored.subspan(names.size()), {}, rmse)->score;

  if (!od::method_named(names[0]).uses_probes && job.args.has("probe"))
    job.context.warn(names[0] + " makes no use of --probe, so it loses nothing without one");
  json without = json::array(), each_input = json::array();
  for (auto const& [source, test] : od::score_without_sources(od::method_named(names[0]), found->origins, task)) {
    without.push_back({{"source", source},
                       {"test_r2", test.r2()},
                       {"r2_lost", scored[0].score.test.r2() - test.r2()},
                       {"cpc_lost", scored[0].score.test.cpc() - test.cpc()}});
  }
  for (auto const& [name, r2] : od::explain_by_each_input(city, truth, job.context))
    each_input.push_back({{"input", name}, {"adjusted_r2", r2}});
  found->summary = {
      {"finding", std::format("On origins that it never saw, {} {} RMSE {} trips a cell and CPC "
                              "{:.2f}, against {} and {:.2f} for the best baseline ({}).",
                              best.method, names.size() > 1 ? "does best:" : "has", readable(best.test.rmse()),
                              best.test.cpc(), readable(baseline.test.rmse()), baseline.test.cpc(), baseline.method)},
      {"held_out_origins", score_table(found->unseen)},
      {"random_cells", random_cells},
      {"without_source", without},
      {"each_input", each_input},
      {"next", std::format("`tripcast od fit --method {}` fits it to the whole survey.", best.method)}};
  return {{}, [found] { return found->summary; }, [found, job](report::page& page) { draw(*found, page, job.args); }};
}

}  // namespace

command od_evaluate() {
  auto method = methods_option(methods_asked({{}, {}}));
  method.help += "; the first is refitted without each source";
  return {"od",
          "evaluate",
          "Test every method on origins and cells that it has not seen",
          "Hides a quarter of the origins, and then a random quarter of the cells, and scores each method beside the "
          "scaled probes and all zeros. "
          "Trust the first: the second flatters.",
          survey_options() + std::vector{method} + report_options(),
          {},
          run_evaluate};
}

}  // namespace tripcast::commands
