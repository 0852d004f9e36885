#include <format>

#include "commands/metro/commands.h"
#include "commands/metro/inputs.h"
#include "core/text.h"
#include "metro/model.h"

namespace tripcast::commands {
namespace {

result run_fit(call const& job) {
  auto const days = calendar_of(job);
  auto const flows = read_flows(job, {}, true);
  auto const settings = forecast_settings_of(flows, job);
  job.files.require_columns_used();
  metro::observed const known{flows, days, settings, job.context};
  auto const& clock = settings.clock;
  auto const day_count = clock.day_of_slot(known.end_slot() - 1) - clock.day_of_slot(known.first_slot()) + 1;
  if (day_count < 7)
    job.context.warn("with under a week of flows, forecasts are little more than the earlier days' mean");
  model_file file{"metro", {{"seed", job.context.seed}}};
  metro::model::fit(job.args.text("method"), known, known.end_slot()).save(file);
  save_calendar(days, file);
  json summary{{"finding", std::format("Fitted {} to {} of flows between {}.", job.args.text("method"),
                                       counted(day_count, "day"), counted(flows.stations.size(), "station"))},
               {"slot_minutes", clock.slot_seconds / 60.0},
               {"service_starts", time_text(clock.first_second).substr(11, 5)},
               {"slots_a_day", clock.slots_per_day},
               {"delay_slots", settings.delay_slots},
               {"horizons", settings.horizons},
               {"next",
                "`tripcast metro predict` forecasts from the latest flows; `tripcast metro evaluate` shows how far to "
                "trust it."}};
  return {std::move(file), [summary] { return summary; }};
}

}  // namespace

command metro_fit() {
  return {"metro",
          "fit",
          "Fit a model of the next slots' flows",
          "auto corrects each pair's usual trips by what today has shown. average is the mean of earlier days. pca-knn "
          "is the Moscow study's method. The slot length and the service hours come from the data.",
          std::vector{flows_input(), choice_option("method", "how to forecast", metro::method_names())} +
              calendar_options() + forecast_options() + std::vector{entries_option(), out_option("the model")},
          {},
          run_fit};
}

}  // namespace tripcast::commands
