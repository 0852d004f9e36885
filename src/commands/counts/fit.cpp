#include <format>

#include "commands/counts/commands.h"
#include "commands/counts/pages.h"
#include "core/text.h"
#include "counts/model.h"

namespace tripcast::commands {
namespace {

result run_fit(call const& job) {
  auto const method = job.args.text("method");
  if (method == "auto" && job.args.has("patterns"))
    throw call_error("auto has no patterns", "Add --method forest or --method logistic, or leave out --patterns.");
  auto const network = std::make_shared<counted_network const>(read_network(job));
  counts::fit_task const task{network->past, network->facts,
                              job.args.has("patterns") ? job.args.whole_number("patterns") : 0UL, job.context};
  model_file file{"counts", {{"seed", job.context.seed}}};
  counts::model::fit(method, network->sensors, network->slots, task).save(file);
  save_calendar(network->facts.days, file);

  json summary{
      {"finding", std::format("Fitted {} to {} over a span of {}.", method, counted(network->sensors.size(), "sensor"),
                              counted(network->past.roots.days(), "day"))},
      {"method", method}};
  if (file.header.contains("patterns")) summary["patterns"] = file.header["patterns"];
  summary.update(describe(*network));
  summary["next"] =
      "`tripcast counts predict` writes forecasts; `tripcast counts evaluate` shows how far to trust them.";
  auto const page = [network, task, method](report::page& report) {
    if (method != "auto")
      add_pattern_sections(report, counts::find_patterns(task, counts::classifier_named(method)), *network,
                           task.context);
    add_fault_sections(report, *network);
  };
  return {
      std::move(file), [summary] { return summary; }, page, {{"faults", [network] { return fault_table(*network); }}}};
}

}  // namespace

command counts_fit() {
  return {"counts",
          "fit",
          "Fit a model of every detector's counts",
          "auto learns the calendar across sensors, and each sensor's level and trend. forest and logistic are the "
          "Aimsun method: they predict "
          "a day's pattern from its weekday, day, month and holiday.",
          count_file_options() + day_fact_options() +
              std::vector{choice_option("method", "how to forecast", counts::method_names()), patterns_option(),
                          out_option("the model"), faults_option()} +
              report_options(),
          {},
          run_fit};
}

}  // namespace tripcast::commands
