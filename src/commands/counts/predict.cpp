#include <algorithm>
#include <format>

#include "commands/counts/commands.h"
#include "commands/counts/pages.h"
#include "core/text.h"
#include "counts/day_inputs.h"
#include "counts/model.h"
#include "io/holidays.h"
#include "io/table_writer.h"

namespace tripcast::commands {
namespace {

constexpr int most_days = 3660;

struct forecast_job {
  opened_model<counts::model> opened;
  day_facts facts;
  counts::model const& model = opened.fitted;
  epoch_day first = 0, end = 0;
  std::optional<epoch_seconds> as_of;
  std::optional<counts::flow_grid> recent;

  counts::day_forecasts start(run_context const& context) const {
    return model.fitted->start({facts, recent ? &*recent : nullptr, as_of, context});
  }
};

// Only the days after the history and up to the last forecast, and only the periods that had ended by --as-of.
counts::flow_grid read_recent(forecast_job const& task, call const& job) {
  auto const& model = task.model;
  auto const series = io::read_counts<float>(job.args.all("recent"), count_reading_of(job.args), job.files);
  counts::flow_grid flows(model.sensors.size(), model.periods, model.end_day, task.end);
  auto const rows = series.sensors.positions_in(model.sensors);
  job.context.amend_last_input([&](input_log& log) {
    for (id_index sensor = 0; sensor < rows.size(); ++sensor) {
      if (rows[sensor] == no_id)
        log.drop("sensor not in the model", series.readings[sensor].size(), in_quotes(series.sensors[sensor]));
    }
    counts::add_up_slots(series, rows, flows, log, job.context);
    log.require_rows();
  });
  for (std::size_t i = 0; task.as_of && i < flows.values.size(); ++i) {
    auto const ends_at = midnight_of(flows.first_day) +
                         static_cast<epoch_seconds>(i % (flows.days() * flows.periods) + 1) * flows.period_seconds();
    if (ends_at > *task.as_of) flows.values[i] = counts::no_flow;
  }
  if (counts::known_values(flows.values) == 0)
    job.context.warn("--recent has nothing between the model's last day, " + date_text(model.end_day - 1) +
                     ", and the forecast");
  counts::screen_to_roots(flows, model.habits, job.context);
  return flows;
}

forecast_job prepare(call const& job) {
  opened_model<counts::model> const opened(job, "model", "counts");
  auto const& file = opened.file;
  forecast_job task{opened, day_facts_of(job, calendar_of(job, file))};
  task.as_of = time_of(job.args, "as-of");
  task.first = date_of(job.args, "from").value_or(task.as_of ? day_of(*task.as_of) : task.model.end_day);
  task.end = date_of(job.args, "to").value_or(task.first + 6) + 1;
  if (task.end <= task.first)
    throw call_error("--to is before " + date_text(task.first), "Give the first day as --from and the last as --to.");
  if (task.end - std::min(task.first, task.model.end_day) > most_days)
    throw call_error("the forecast reaches over ten years ahead", "Check --from and --to.");
  if (task.as_of && !job.args.has("recent")) throw call_error("--as-of needs --recent", "Give the latest counts.");
  if (job.args.has("recent") && task.model.method != "auto")
    throw call_error(task.model.method + " forecasts from the calendar alone",
                     "Leave out --recent, or fit --method auto.");
  if (task.first < task.model.end_day)
    job.context.warn("the model has seen the days up to " + date_text(task.model.end_day - 1) +
                     ", so its values for them are not forecasts");
  for (auto const* input : {"weather", "events"}) {
    if (job.args.has(input) && file.header.at(input).empty())
      throw call_error(std::format("the model was fitted without {}", input), "Leave the option out, or fit with it.");
    if (!job.args.has(input) && !file.header.at(input).empty())
      job.context.warn(std::format("no --{} was given, so every day is taken as ordinary in that", input));
  }
  for (auto const& quantity : file.header.at("weather")) {
    if (!job.args.has("weather") || task.facts.weather.contains(quantity.at("name"))) continue;
    throw input_error(job.args.text("weather"), "it lacks " + in_quotes(quantity.at("name").get<std::string>()),
                      "Give the columns that the model was fitted with.");
  }
  for (auto const& name : counts::day_inputs::load(file).often_capped(task.facts, task.first, task.end))
    job.context.warn(in_quotes(name) + " is far from what the model was fitted on, and is capped; check its unit");
  io::warn_if_uncovered(task.facts.days, task.first, task.end - 1, job.context);
  if (job.args.has("recent")) task.recent = read_recent(task, job);
  return task;
}

void draw(forecast_job const& task, report::page& page, run_context const& context) {
  auto const& model = task.model;
  std::vector<std::uint8_t> is_wanted(model.sensors.size());
  for (std::size_t i = 0; i < model.is_forecast.size(); ++i) is_wanted[i / model.periods] |= model.is_forecast[i];
  auto const sensors = sensors_to_show(is_wanted);
  auto const end = std::min(task.end, task.first + most_shown_days);
  std::vector<counts::root_forecast> shown;
  report::choice totals{"All sensors", {{"forecast"}}};
  auto const forecast_of = task.start(context);
  for (auto day = task.first; day < task.end; ++day) {
    auto const forecasts = forecast_of(day);
    double& total = totals.lines[0].values.emplace_back();
    for (std::size_t i = 0; i < forecasts.size(); ++i) total += model.is_forecast[i] * std::pow(forecasts[i].root, 2);
    for (std::size_t i = 0; day < end && i < sensors.size(); ++i)
      std::copy_n(&forecasts[sensors[i] * model.periods], model.periods, std::back_inserter(shown));
  }
  std::vector<report::choice> choices;
  for (std::size_t i = 0; i < sensors.size(); ++i) {
    choices.push_back(forecast_choice(model.sensors[sensors[i]], shown, i, sensors.size(), model.periods));
    if (task.recent) choices.back().lines.push_back(counted_flows(*task.recent, sensors[i], task.first, end));
  }
  page.add("Each detector",
           std::format("The first {} of {}.", counted(end - task.first, "day"), counted(sensors.size(), "sensor")),
           report::picker({"local time", flow_unit(model.periods)}, period_times(task.first, end, model.periods), true,
                          choices));
  if (task.end - task.first > 2)
    page.add("The network, day by day", "The sum over all sensors.",
             report::picker({"date", "count a day"}, period_times(task.first, task.end, 1), true, {totals}));
}

result run_predict(call const& job) {
  auto const task = std::make_shared<forecast_job const>(prepare(job));
  auto clock = job.args.has("timezone") ? std::optional<local_clock>(job.args.text("timezone")) : std::nullopt;
  auto const add_day = [task, clock, forecast_of = task->start(job.context)](table& batch, std::size_t i) mutable {
    auto const day = static_cast<epoch_day>(task->first + i);
    task->model.add_rows(batch, day, forecast_of(day), task->facts.days, clock ? &*clock : nullptr);
  };
  auto const& model = task->model;
  json summary{{"finding", std::format("Forecast {} from {} to {}, {}.", counted(model.sensors.size(), "sensor"),
                                       date_text(task->first), date_text(task->end - 1),
                                       task->as_of    ? "as of " + time_text(*task->as_of).substr(0, 16)
                                       : task->recent ? "each day from the counts before it"
                                                      : "from the calendar")},
               {"method", model.method},
               {"sensors", model.sensors.size()},
               {"days", task->end - task->first},
               {"slot_minutes", model.slots.slot_seconds / 60.0},
               {"next", "low and high bound an 80% interval; --recent makes forecasts follow the latest counts."}};
  return {table_stream(model.forecast_columns(), task->end - task->first, add_day), [summary] { return summary; },
          [task, job](report::page& page) { draw(*task, page, job.context); }};
}

}  // namespace

command counts_predict() {
  return {"counts",
          "predict",
          "Forecast every detector, from today to years ahead",
          "Writes time, sensor, count, low, high at the slot length of the fit. With --recent each day is forecast "
          "from the counts before its "
          "own midnight. With --as-of only counts before that time are used, and the rest of that day follows them. "
          "The calendar is the model's unless given again.",
          std::vector{
              input("model", "a model from `counts fit`"),
              text_option("from", "DATE", "the first day (default: the day after the fit's last, or that of --as-of)"),
              text_option("to", "DATE", "the last day (default: a week in all)"),
              path_option("recent", "files or globs of counts since the fit").repeated(),
              text_option("as-of", "TIME", "the present moment, as in '2024-03-31 09:00'")} +
              count_reading_options() + day_fact_options() +
              std::vector{out_option("the forecasts", io::table_extensions())} + report_options(),
          io::table_extensions(),
          run_predict};
}

}  // namespace tripcast::commands
