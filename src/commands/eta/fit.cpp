#include <format>

#include "commands/eta/commands.h"
#include "commands/eta/inputs.h"
#include "core/text.h"
#include "eta/model.h"

namespace tripcast::commands {
namespace {

result run_fit(call const& job) {
  auto const table = read_arrivals(feed_or_timezone(job), job);
  auto const method = job.args.text("method");
  auto const passages = std::ranges::count_if(table.calls, [](auto const& one) { return one.known != 0; });
  model_file file{"eta",
                  {{"seed", job.context.seed},
                   {"has_flow", job.args.has("flow")},
                   {"known_until", std::ranges::max(table.calls, {}, &eta::run_table::call::known).known}}};
  eta::model::fit(method, table.timezone, {table, job.context}, job.context).save(file);
  json summary{
      {"finding", std::format("Fitted {} to {} on {} of {}.", method, counted(passages, "passage"),
                              counted(table.runs.size(), "run"), counted(table.routes.size(), "route"))},
      {"method", method},
      {"first_day", date_text(table.runs.front().day)},
      {"last_day", date_text(table.runs.back().day)},
      {"links", table.links.size()},
      {"next", "`tripcast eta predict` replays forecasts; `tripcast eta evaluate` shows how far to trust them."}};
  return {std::move(file), [summary] { return summary; }};
}

}  // namespace

command eta_fit() {
  return {"eta",
          "fit",
          "Fit a model of the time to every later stop",
          "auto forecasts the whole remaining time. The others are the Samara study's, and forecast each link: lstm, "
          "lstm-base (with inputs from the same route only), ann, linear, lightgbm and history.",
          {arrivals_input(), gtfs_option(), flow_option(),
           choice_option("method", "how to forecast", eta::method_names()), out_option("the model")},
          {},
          run_fit};
}

}  // namespace tripcast::commands
