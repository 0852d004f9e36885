#include <format>

#include "commands/eta/commands.h"
#include "commands/eta/inputs.h"
#include "core/parallel.h"
#include "core/text.h"
#include "eta/model.h"
#include "io/table_writer.h"
#include "io/time_text.h"

namespace tripcast::commands {
namespace {

struct replay_job {
  opened_model<eta::model> opened;
  eta::model const& model = opened.fitted;
  arrivals_table arrivals;
  std::optional<eta::replay> replay;
  std::size_t forecasts = 0, rows = 0;

  void add_rows(eta::forecast_batch const& batch, std::span<eta::arrival_forecast const> made, table& columns) {
    local_clock clock(model.timezone);
    auto const shown = [&](epoch_seconds instant) { return arrivals.has_instants ? instant : clock.to_local(instant); };
    for (auto const& one : batch.forecasts) {
      auto const& run = arrivals.runs[one.run];
      auto const& from = arrivals.calls[one.call];
      for (auto row = one.first; row < one.end; ++row) {
        std::array<std::int64_t, 9> const cells{run.day,
                                                run.trip,
                                                from.sequence,
                                                arrivals.calls[one.call + 1 + row - one.first].sequence,
                                                shown(from.known),
                                                shown(made[row].arrival),
                                                shown(made[row].low),
                                                shown(made[row].high),
                                                run.start == no_id ? no_integer : run.start};
        for (std::size_t j = 0; j < columns.size(); ++j) columns[j].integers.push_back(cells.at(j));
      }
    }
    forecasts += batch.forecasts.size(), rows += batch.x.rows;
  }
};

// From words such as 2/8.
std::vector<bool> routes_in_group(std::size_t routes, std::string const& words) {
  auto const parts = split(words.empty() ? "1/1" : words, '/');
  auto const number = [&](std::size_t i) {
    return parts.size() == 2 && is_digits(parts[i]) && parts[i].size() < 7 ? std::stoul(parts[i]) : 0;
  };
  if (number(0) == 0 || number(0) > number(1))
    throw call_error("--route-group cannot be " + in_quotes(words), "Write 2/8 for the second of eight groups.");
  std::vector<bool> is_in(routes);
  for (auto route = number(0) - 1; route < routes; route += number(1)) is_in[route] = true;
  return is_in;
}

result run_predict(call const& job) {
  auto const task = std::make_shared<replay_job>(opened_model<eta::model>(job, "model", "eta"));
  auto const& file = task->opened.file;
  auto const& model = task->model;
  if (job.args.has("flow") && file.header.at("has_flow") == false)
    throw call_error("the model was fitted without --flow", "Leave it out, or fit with it.");
  if (!job.args.has("flow") && file.header.at("has_flow") == true)
    job.context.warn("the model was fitted with --flow, so without it traffic is taken as usual");
  std::uint32_t const known_until = file.header.at("known_until"),
                      from = instant_of(job.args, "from", model.timezone).value_or(known_until + 1);
  if (from <= known_until) job.context.warn("the model was fitted on passages after --from, which flatters it");
  task->arrivals = read_arrivals(model.timezone, job);
  auto const& arrivals = task->arrivals;
  auto const links = model.history->bind(arrivals).links;
  auto const unknown = std::ranges::count(links, no_id);
  if (unknown > 0 && unknown == std::ssize(links))
    throw input_error(job.args.text("model"), "it knows none of the arrivals' links", "Fit a model to this network.");
  if (2 * unknown > std::ssize(links))
    job.context.warn(std::format("the model has not seen {} of the {}", unknown, counted(links.size(), "link")));
  eta::replay_scope scope{.from = from,
                          .routes = routes_in_group(arrivals.routes.size(), job.args.text("route-group"))};
  scope.to = instant_of(job.args, "to", model.timezone).value_or(scope.to);
  if (io::is_date_alone(job.args.text("to"))) {
    local_clock clock(model.timezone);
    scope.to = static_cast<std::uint32_t>(clock.to_instant(clock.to_local(scope.to) + seconds_per_day) - 1);
  }
  if (scope.to < from)
    throw call_error("--to is before " + local_text(from, model.timezone), "Give a later --to, or an earlier --from.");
  task->replay.emplace(arrivals, *model.history, std::move(scope));

  // The replay does not know its length in advance, so each part is a thousandth of its way.
  constexpr std::size_t parts = 1000;
  auto const add_part = [task, job, quantile = job.args.number("quantile")](table& columns, std::size_t part) {
    while (task->replay->share_done() * parts < static_cast<double>(part + 1)) {
      auto const batches = task->replay->next_batches(8);
      if (batches.empty()) return;
      std::vector<std::vector<eta::arrival_forecast>> made(batches.size());
      parallel_for(job.context, batches.size(),
                   [&](std::size_t i) { made[i] = task->model.forecast(task->arrivals, batches[i], quantile); });
      for (std::size_t i = 0; i < batches.size(); ++i) task->add_rows(batches[i], made[i], columns);
    }
  };
  table columns{{"service_date", column_type::date},
                text_column("trip_id", arrivals.trips.names()),
                {"from_sequence", column_type::integer},
                {"stop_sequence", column_type::integer}};
  for (auto const* name : {"issued_at", "arrival", "low", "high"})
    columns.push_back({name, arrivals.has_instants ? column_type::instant : column_type::clock_time});
  if (arrivals.starts.size() > 0) columns.push_back(text_column("start_time", arrivals.starts.names()));
  auto const summary = [task, from] {
    auto const& zone = task->model.timezone;
    auto const last = std::ranges::max(task->arrivals.calls, {}, &eta::run_table::call::known).known;
    return json{
        {"finding",
         std::format("Forecast {} from {}.", counted(task->rows, "arrival"), counted(task->forecasts, "passage"))},
        {"method", task->model.method},
        {"next",
         task->rows > 0
             ? "`tripcast eta serve` makes such forecasts live."
             : std::format(
                   "Forecasts start at {}, and the last passage is at {}. Give an earlier --from, or later arrivals.",
                   local_text(from, zone), local_text(last, zone))}};
  };
  return {table_stream(columns, parts, add_part), summary};
}

}  // namespace

command eta_predict() {
  return {"eta",
          "predict",
          "Replay passages, and forecast every later stop from each",
          "Whenever a passage becomes known, it forecasts the rest of that trip from what was known by then. Writes "
          "service_date, trip_id, from_sequence, stop_sequence, issued_at, arrival, low, high.",
          {input("model", "a model from `eta fit`"), arrivals_input(),
           text_option(
               "from", "INSTANT",
               "the first moment of issue, local unless it has an offset (default: just after the fit's last passage)"),
           text_option("to", "INSTANT", "the last moment of issue, or the last day"), flow_option(), quantile_option(),
           text_option("route-group", "K/N", "forecast only the Kth of N groups of routes, still seeing all"),
           out_option("the forecasts", io::table_extensions())},
          io::table_extensions(),
          run_predict};
}

}  // namespace tripcast::commands
