#include <algorithm>
#include <format>

#include "commands/eta/commands.h"
#include "commands/eta/inputs.h"
#include "commands/eta/pages.h"
#include "core/json_table.h"
#include "core/text.h"
#include "eta/evaluation.h"
#include "report/charts.h"

namespace tripcast::commands {
namespace {

struct evaluation {
  geo::timetable feed;
  arrivals_table arrivals;
  std::vector<eta::method_score> scores;
  std::size_t best = 0;
  json summary;
};

json with_errors(json row, eta::error_tally const& tally) {
  row.update({{"forecasts", tally.absolute.weight}, {"mae", tally.absolute.value()}, {"mape", tally.relative.value()}});
  return row;
}

// The worst first.
json link_rows(evaluation const& found) {
  json rows = json::array();
  for (id_index link = 0; link < found.arrivals.links.size(); ++link) {
    auto const& tally = found.scores[found.best].by_link[link];
    auto const [from, to] = found.arrivals.links[link];
    if (tally.absolute.weight > 0)
      rows.push_back(with_errors(
          {{"from", stop_name(from, found.arrivals, found.feed)}, {"to", stop_name(to, found.arrivals, found.feed)}},
          tally));
  }
  std::stable_sort(rows.begin(), rows.end(), [](json const& a, json const& b) { return a["mae"] > b["mae"]; });
  return rows;
}

void draw(evaluation const& found, report::page& page) {
  auto const& best = found.scores[found.best];
  page.add("Forecasts of later passages",
           "MAE is in seconds and the rest in per cent. The ETA Accuracy Benchmark rewards forecasting early, so read "
           "it with the MAE.",
           report::table(found.summary["methods"]));
  auto const& firsts = eta::method_score::horizon_minutes;
  std::vector<report::series> lines;
  for (auto const& one : found.scores) {
    auto& line = lines.emplace_back(one.name);
    for (auto const& tally : one.by_horizon) line.values.push_back(tally.absolute.value());
  }
  std::swap(lines[0], lines[found.best]);  // the first is drawn boldest
  page.add("Error by horizon", "Each point is for the horizons from there to the next.",
           report::lines({"minutes until the real arrival", "MAE, seconds"},
                         std::vector<double>(firsts.begin(), firsts.end()), lines));
  page.add("Forecast against real", "A sample of " + best.name + "'s forecasts.",
           report::scatter({"real minutes to the stop", "forecast minutes"}, best.real_minutes, best.forecast_minutes));
  page.add("By horizon", best.name + ", with the coverage of its 80% interval.",
           report::table(found.summary["by_horizon"]));
  page.add("By route", "The errors of " + best.name + ", in seconds and per cent.",
           report::table(found.summary["by_route"]));
  add_time_distance(page, found.arrivals, found.feed);
  add_link_speeds(page, found.arrivals, found.feed);
  page.add("The hardest links", "The error in the time to the next stop. --links-out writes them all.",
           report::table(found.summary["worst_links"]));
}

result run_evaluate(call const& job) {
  auto const found = std::make_shared<evaluation>(feed_or_timezone(job));
  auto& [feed, arrivals, scores, best, summary] = *found;
  arrivals = read_arrivals(feed, job);
  auto const test_days = job.args.has("test-days") ? std::optional(job.args.whole_number("test-days")) : std::nullopt;
  if (test_days && job.args.has("from"))
    throw call_error("--test-days and --from both say what to test on", "Give one.");
  auto const from = instant_of(job.args, "from", feed.timezone).value_or(eta::test_start(arrivals, test_days));
  auto const methods = job.args.has("method") ? id_pool(job.args.all("method")).names() : eta::method_names();
  scores = eta::score_methods(arrivals, from, methods, job.args.number("quantile"), job.context);
  if (scores[0].all.absolute.weight == 0)
    throw input_error("", "no passage after --from has a later one to forecast", "Give an earlier --from.");
  best = std::ranges::min_element(scores.begin(), scores.begin() + std::ssize(methods), {},
                                  [](auto const& one) { return one.all.absolute.value(); }) -
         scores.begin();
  json rows = json::array(), by_horizon = json::array(), by_route = json::array();
  auto const add = [](json& list, json label, eta::error_tally const& tally) {
    if (tally.absolute.weight == 0) return;
    list.push_back(with_errors(std::move(label), tally));
    list.back()["coverage"] = tally.covered.value();
  };
  for (auto const& one : scores) {
    add(rows, {{"method", one.name}}, one.all);
    if (one.all.absolute.weight > 0) rows.back()["benchmark"] = one.benchmark();
  }
  auto const& own = scores[best];
  for (std::size_t i = 0; i < own.by_horizon.size(); ++i)
    add(by_horizon, {{"from_minutes", eta::method_score::horizon_minutes.at(i)}}, own.by_horizon.at(i));
  for (id_index route = 0; route < own.by_route.size(); ++route)
    add(by_route, {{"route", arrivals.routes[route]}}, own.by_route[route]);
  auto const links = link_rows(*found);
  auto const baseline = std::ranges::find(scores, scores.size() > methods.size() ? "timetable + delay" : "history",
                                          &eta::method_score::name);
  summary = {{"finding",
              std::format("On later passages, {} is off by {:.0f} seconds on average and scores {:.0f}% on the ETA "
                          "Accuracy Benchmark{}.",
                          own.name, own.all.absolute.value(), own.benchmark(),
                          baseline == scores.end() || baseline->name == own.name
                              ? ""
                              : std::format(", against {:.0f} seconds and {:.0f}% for {}",
                                            baseline->all.absolute.value(), baseline->benchmark(), baseline->name))},
             {"test_from", time_text(local_clock(feed.timezone).to_local(from))},
             {"units", "MAE in seconds; the rest in per cent"},
             {"methods", rows},
             {"by_horizon", by_horizon},
             {"by_route", by_route},
             {"worst_links", json(links.begin(), links.begin() + std::min<std::ptrdiff_t>(10, std::ssize(links)))},
             {"next", std::format("`tripcast eta fit --method {}` fits it to all the arrivals.", own.name)}};
  return {{},
          [found] { return found->summary; },
          [found](report::page& page) { draw(*found, page); },
          {{"links-out", [links] {
              return table_of(
                  links, {{"from", column_type::text}, {"to", column_type::text}, {"forecasts"}, {"mae"}, {"mape"}});
            }}}};
}

}  // namespace

command eta_evaluate() {
  return {
      "eta",
      "evaluate",
      "Replay later days with every method, beside the timetable",
      "Fits on what was known before the test, and scores the forecasts issued in it by route, link and horizon.",
      std::vector{
          arrivals_input(), gtfs_option(), flow_option(), methods_option(eta::method_names()),
          whole_option("test-days",
                       "how many of the last days to test on (default: a quarter or, with under four, of the passages)",
                       "", 1, 3660),
          text_option("from", "INSTANT", "where the test begins, instead"), quantile_option(),
          table_option("links-out", "the best method's error on every link")} +
          report_options(),
      {},
      run_evaluate};
}

}  // namespace tripcast::commands
