#include <format>
#include <numeric>

#include "commands/od/commands.h"
#include "commands/od/inputs.h"
#include "commands/od/pages.h"
#include "commands/options.h"
#include "core/text.h"
#include "od/estimator.h"
#include "od/source_record.h"

namespace tripcast::commands {
namespace {

result run_fit(call const& job) {
  auto const data = std::make_shared<surveyed_city const>(read_surveyed_city(job));
  job.files.require_columns_used();
  auto const& [settings, city, truth] = *data;
  auto const& method = od::method_named(job.args.text("method"));
  if (!method.uses_probes && job.args.has("probe"))
    job.context.warn(method.name + " makes no use of --probe; every other method does");
  std::shared_ptr<od::estimator const> const fitted =
      od::fit(method, {city, truth, job.args.whole_number("restarts"), job.context});

  model_file file{"od", {{"method", method.name}, {"seed", job.context.seed}}};
  save(settings, file);
  od::record_sources(city, file);
  fitted->save(file);

  auto const known = truth.known_cells();
  double const trips = std::accumulate(truth.trips.begin(), truth.trips.end(), 0.0);
  json summary{{"finding", std::format("Fitted {} to {} trips in {} of {}.", method.name, readable(trips),
                                       counted(known, "known cell"), counted(city.zones->size(), "zone"))},
               {"method", method.name},
               {"zones", city.zones->size()},
               {"hours", settings.hours},
               {"cells", city.cells->size()},
               {"known_cells", known},
               {"trips", trips},
               {"attributes", file.header["inputs"]["attributes"]},
               {"probes", file.header["inputs"]["probe"]},
               {"sensors", file.header["inputs"]["sensors"]},
               {"next", "`tripcast od predict` writes the matrix; `tripcast od evaluate` shows how far to trust it."}};
  if (file.header.contains("training_rows")) summary["training_rows"] = file.header["training_rows"];
  auto const page = [data, fitted, job](report::page& report) {
    auto const estimate = od::estimate_trips(*fitted, data->city, job.context);
    std::vector<std::uint8_t> const every_cell;
    report.finding +=
        " The charts compare it with the cells that it was fitted on, which flatters it; od evaluate does not.";
    add_matrix_sections(report, {"estimate", masked_rows(estimate, every_cell, data->city)},
                        {{"survey", masked_rows(data->truth.trips, data->truth.is_known, data->city)},
                         {"estimate", masked_rows(estimate, data->truth.is_known, data->city)}},
                        *data->city.zones, &data->city, job.args);
  };
  return {std::move(file), [summary] { return summary; }, page};
}

}  // namespace

command od_fit() {
  std::vector<std::string> names;
  std::string details = "Learns how a surveyed matrix follows from zone attributes, probes and sensors. The methods:";
  for (auto const& method : od::methods()) {
    names.push_back(method.name);
    details += std::format(" {} ({}){}", method.name, method.description, &method == &od::methods().back() ? "." : ",");
  }
  return {"od",
          "fit",
          "Fit a model of the matrix to a survey",
          details,
          survey_options() + std::vector{choice_option("method", "how to estimate", names), out_option("the model")} +
              report_options(),
          {},
          run_fit};
}

}  // namespace tripcast::commands
