#include <algorithm>
#include <format>

#include "commands/metro/commands.h"
#include "commands/metro/entries_page.h"
#include "commands/metro/inputs.h"
#include "core/text.h"
#include "io/holidays.h"
#include "io/table_writer.h"
#include "io/time_text.h"
#include "metro/model.h"
#include "report/series_charts.h"

namespace tripcast::commands {
namespace {

struct replay {
  opened_model<metro::model> opened;
  calendar days;
  metro::model const& model = opened.fitted;
  metro::flow_table flows;
  std::vector<std::string> labels;
  std::optional<metro::observed> known;
  std::int64_t first = 0, end = 0;          // of the slots forecast
  std::int64_t first_now = 0, end_now = 0;  // of the slots after which forecasts are made
  std::map<std::pair<std::int64_t, int>, std::vector<metro::entries_forecast>> entries;  // by slot and horizon

  void add_rows(metro::slot_forecasts const& forecast_of, std::int64_t now, table& batch) {
    std::size_t const stations = flows.stations.size();
    for (int const horizon : model.settings.horizons) {
      if (now + horizon < first || now + horizon >= end) continue;
      auto const trips = forecast_of(now, horizon);
      entries[{now + horizon, horizon}] = model.entries_of(trips, stations, horizon);
      for (id_index origin = 0; origin < stations; ++origin) {
        for (id_index destination = 0; destination < stations; ++destination) {
          auto const thousandths = std::llrint(1000.0 * trips[origin * stations + destination]);
          if (thousandths == 0) continue;
          batch[2].integers.push_back(origin);
          batch[3].integers.push_back(destination);
          batch[4].numbers.push_back(static_cast<double>(thousandths) / 1000);
        }
      }
      batch[0].integers.resize(batch[4].size(), model.settings.clock.time_of(now + horizon));
      batch[1].integers.resize(batch[4].size(), horizon);
    }
  }

  table_stream entries_table() const {
    table columns{{"time", column_type::clock_time},
                  {"horizon", column_type::integer},
                  text_column("station", flows.stations.names()),
                  {"entries"},
                  {"low"},
                  {"high"}};
    for (auto const& [when, stations] : entries) {
      for (id_index station = 0; station < stations.size(); ++station) {
        columns[0].integers.push_back(model.settings.clock.time_of(when.first));
        columns[1].integers.push_back(when.second);
        columns[2].add_id(station);
        for (auto const& [i, value] :
             {std::pair{3, stations[station].entries}, {4, stations[station].low}, {5, stations[station].high}})
          columns[i].numbers.push_back(std::round(100.0 * value) / 100);
      }
    }
    return table_stream(columns);
  }

  std::string finding() const {
    auto const when = [&](std::int64_t slot) { return time_text(model.settings.clock.time_of(slot)).substr(0, 16); };
    auto text = std::format("Forecast the flows between {} for {}.", counted(flows.stations.size(), "station"),
                            end - first > 1 ? "the slots from " + when(first) + " to " + when(end - 1) : when(first));
    if (entries.empty()) return text;
    auto const& [slot, stations] = *entries.begin();
    auto const counts = stations | std::views::transform(&metro::entries_forecast::entries);
    return text + std::format(" The {}slot has {} trips. {} is the busiest.", end - first > 1 ? "first " : "",
                              readable(std::round(std::ranges::fold_left(counts, 0.0, std::plus{}))),
                              labels[std::ranges::max_element(counts) - counts.begin()]);
  }

  void draw(report::page& page) const {
    // A day of counts leads up to the forecasts, but takes at most half of the room.
    auto const room = most_slots_shown(flows.stations.size()),
               shown = first - std::min<std::int64_t>(model.settings.clock.slots_per_day, room / 2);
    std::vector<metro::entries_forecast> nearest;
    for (auto slot = shown; slot < std::min(end, shown + room); ++slot) {
      auto const found = entries.lower_bound({slot, 0});
      if (found != entries.end() && found->first.first == slot)
        std::ranges::copy(found->second, std::back_inserter(nearest));
      nearest.resize((slot - shown + 1) * flows.stations.size(), {std::nanf(""), std::nanf(""), std::nanf("")});
    }
    add_entries_picker(page, *known, labels, shown, nearest, "At the shortest horizon.");
  }
};

void choose_slots(replay& task, call const& job) {
  auto const& settings = task.model.settings;
  auto const& clock = settings.clock;
  auto const from = time_of(job.args, "from");
  auto to = time_of(job.args, "to");
  if (to && io::is_date_alone(job.args.text("to"))) *to += clock.first_second + seconds_per_day - 1;
  auto const table_end = task.known->end_slot();
  task.first = from ? clock.slot_from(*from) : table_end;
  task.end = std::min(to ? clock.slot_from(*to + 1) : std::numeric_limits<std::int64_t>::max(),
                      table_end + settings.horizons.back());
  task.first_now = from ? task.first - settings.horizons.back() : table_end - 1;
  task.end_now = std::min(task.end - settings.horizons[0], table_end);
  if (task.end <= task.first) {
    throw call_error("no slot can be forecast between --from and --to",
                     std::format("The flows end with {}, and the model looks {} ahead.",
                                 time_text(clock.time_of(table_end - 1)), counted(settings.horizons.back(), "slot")));
  }
  if (task.first < task.known->first_slot() + clock.slots_per_day) {
    throw input_error(job.args.text("od"), "it has no whole day before " + time_text(clock.time_of(task.first)),
                      "Give earlier days too: four weeks are best.");
  }
  if (task.first < task.model.end_slot)
    job.context.warn("the model was fitted on some of these slots, which flatters it");
  io::warn_if_uncovered(task.days, clock.day_of_slot(task.first), clock.day_of_slot(task.end - 1), job.context);
}

result run_predict(call const& job) {
  opened_model<metro::model> const opened(job, "model", "metro");
  auto const task = std::make_shared<replay>(opened, calendar_of(job, opened.file));
  task->flows = read_flows(job, task->model.stations, true);
  task->labels = station_labels(task->flows.stations, job);
  auto const& settings = task->model.settings;
  if (auto const own = metro::find_service_clock(task->flows, job.args.text("od"), 0);
      own.slot_seconds != settings.clock.slot_seconds ||
      (own.first_second - settings.clock.first_second) % own.slot_seconds != 0) {
    throw input_error(job.args.text("od"), "its slots are not those of the model",
                      std::format("Give slots of {} minutes.", settings.clock.slot_seconds / 60));
  }
  warn_of_night_trips(task->flows, settings.clock, job.context);
  task->known.emplace(task->flows, task->days, settings, job.context);
  choose_slots(*task, job);
  auto const add_part = [task, forecast_of = task->model.start(*task->known)](table& batch, std::size_t i) {
    task->add_rows(forecast_of, task->first_now + static_cast<std::int64_t>(i), batch);
  };
  auto const& names = task->flows.stations.names();
  table const columns{{"time", column_type::clock_time},
                      {"horizon", column_type::integer},
                      text_column("origin", names),
                      text_column("destination", names),
                      {"trips"}};
  auto const summary = [task, has_entries = job.args.has("stations-out")] {
    return json{{"finding", task->finding()},
                {"method", task->model.method},
                {"horizons", task->model.settings.horizons},
                {"next", has_entries ? "`tripcast metro evaluate` shows how far to trust the forecasts."
                                     : "--stations-out writes each station's entries, with an 80% interval."}};
  };
  return {table_stream(columns, task->end_now - task->first_now, add_part),
          summary,
          [task](report::page& page) { task->draw(page); },
          {{"stations-out", [task] { return task->entries_table(); }}}};
}

}  // namespace

command metro_predict() {
  return {"metro",
          "predict",
          "Forecast the next slots' flows, or replay past ones",
          "Writes time, horizon, origin, destination, trips; a pair with no row is zero. Without --from it forecasts "
          "the slots after the table's end. With it, each slot is forecast "
          "from what was known a horizon earlier. The table should hold the last few weeks.",
          std::vector{input("model", "a model from `metro fit`"), flows_input(),
                      text_option("from", "TIME", "the first slot to replay"),
                      text_option("to", "TIME", "the last slot, or day"), entries_option(), station_table_option()} +
              calendar_options() +
              std::vector{out_option("the forecasts", io::table_extensions()),
                          table_option("stations-out", "time, horizon, station, entries, low, high")} +
              report_options(),
          io::table_extensions(),
          run_predict};
}

}  // namespace tripcast::commands
