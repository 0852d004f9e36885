#include <format>

#include "commands/od/commands.h"
#include "commands/od/inputs.h"
#include "commands/od/pages.h"
#include "commands/options.h"
#include "core/text.h"
#include "od/similarity.h"
#include "report/charts.h"

namespace tripcast::commands {
namespace {

result run_compare(call const& job) {
  auto const zones = read_zones(job);
  auto const estimate = std::make_shared<trip_matrix>(read_matrix_on(*zones, job.args.text("estimate"), job));
  auto const truth = std::make_shared<trip_matrix>(read_matrix_on(*zones, job.args.text("truth"), job));
  if (estimate->is_hourly != truth->is_hourly) {
    job.context.warn("only one of the matrices has hours, so both are compared over the whole day");
    estimate->make_static();
    truth->make_static();
  }
  auto const errors = od::cell_errors(*estimate, *truth);
  json const scores{{"r2", errors.r2()},
                    {"rmse", errors.rmse()},
                    {"mape", errors.mape()},
                    {"cpc", errors.cpc()},
                    {"mssim", od::mssim(*estimate, *truth, zones->file_order, zones->file_order, job.context)},
                    {"nlod", od::nlod(*estimate, *truth, zones->file_order)}};
  if (truth->cells.empty())
    throw input_error(job.args.text("truth"), "it has no trips", "Give the matrix to compare with.");
  json summary{
      {"finding", std::format("The estimate has {} trips and the truth {}; they have {:.0f}% in common, cell by cell.",
                              readable(estimate->total()), readable(truth->total()), 100 * errors.cpc())}};
  summary.update(scores);
  if (!job.args.has("report")) summary["next"] = "--report shows where and when they differ.";
  return {{},
          [summary] { return summary; },
          [=](report::page& page) {
            page.add("Scores", "R², CPC and MSSIM are 1 for equal matrices; the others are 0.",
                     report::table(json::array({scores})));
            add_matrix_sections(page, {"estimate", rows_of(estimate)},
                                {{"truth", rows_of(truth)}, {"estimate", rows_of(estimate)}}, *zones, nullptr,
                                job.args);
          }};
}

}  // namespace

command od_compare() {
  return {"od",
          "compare",
          "Score one matrix against another",
          "Gives R2, RMSE, MAPE, CPC, MSSIM and NLOD over every cell of the zones, zeros included. MSSIM depends on "
          "the order of the zones file.",
          std::vector{input("estimate", "the matrix to score"), input("truth", "the matrix to hold it against"),
                      zones_option().required(), centre_option()} +
              report_options(),
          {},
          run_compare};
}

}  // namespace tripcast::commands
