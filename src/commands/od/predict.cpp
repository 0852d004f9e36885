#include <format>

#include "commands/od/commands.h"
#include "commands/od/inputs.h"
#include "commands/od/pages.h"
#include "commands/options.h"
#include "core/text.h"
#include "od/estimator.h"
#include "od/source_record.h"

namespace tripcast::commands {
namespace {

struct any_estimator {
  std::unique_ptr<od::estimator const> own;

  static any_estimator load(model_file const& file) {
    return {od::method_named(file.header.at("method").get<std::string>()).load(file)};
  }
};

result run_predict(call const& job) {
  opened_model<any_estimator> const opened(job, "model", "od");
  auto const& file = opened.file;
  od::require_same_source_counts(file, job.args.all("probe").size(), job.args.all("sensors").size());
  auto settings = load_source_settings(file);
  auto const city = std::make_shared<od::city_data>(read_sources(read_zones(job), settings, job));
  od::match_sources(file, *city, job.args.has("new-sources"), job.context);
  auto const totals = read_totals(*city->zones, job);
  job.files.require_columns_used();

  auto const& method = od::method_named(file.header.at("method").get<std::string>());
  auto const& fitted = opened.fitted.own;
  auto const estimate = std::make_shared<od::balanced_trips const>(
      od::balance(od::estimate_trips(*fitted, *city, job.context), totals, *city, job.context));
  double trips = 0;
  for (std::size_t cell = 0; cell < city->cells->size(); ++cell) trips += estimate->at(*city->cells, cell);

  json summary{
      {"finding", std::format("Estimated {} trips between {}{}.", readable(trips), counted(city->zones->size(), "zone"),
                              settings.hours > 1 ? ", hour by hour" : "")},
      {"method", method.name},
      {"zones", city->zones->size()},
      {"hours", settings.hours},
      {"cells", city->cells->size()},
      {"trips", trips},
      {"next", "`tripcast od convert` gives other formats, periods and larger zones."}};
  auto const rows = od::rows_of(estimate, *city);
  return {io::matrix_output{rows, false, city->zones}, [summary] { return summary; },
          [rows, city, job](report::page& page) {
            add_matrix_sections(page, {"estimate", rows}, {}, *city->zones, city.get(), job.args);
          }};
}

}  // namespace

command od_predict() {
  return {"od",
          "predict",
          "Estimate every cell of the matrix with a fitted model",
          "Give the probes and sensors in the same order as to `od fit`. They may be newer, and the zones may have "
          "other attribute values. "
          "The calendar and the rules for sensors are the model's unless given again.",
          std::vector{input("model", "a model from `od fit`")} + source_options() +
              std::vector{
                  path_option("origin-totals", "zone, trips: each origin's trips over the whole period, met exactly"),
                  path_option("destination-totals", "the same for destinations; with both, by proportional fitting"),
                  flag_option("new-sources",
                              "accept probes and sensors that look unlike those of the fit, as in another city"),
                  out_option("the matrix", io::matrix_extensions())} +
              report_options(),
          io::matrix_extensions(),
          run_predict};
}

}  // namespace tripcast::commands
