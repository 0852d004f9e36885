#include <format>

#include "commands/choice/survey_input.h"
#include "core/text.h"
#include "io/table_writer.h"

namespace tripcast::commands {
namespace {

result run_predict(call const& job) {
  opened_model<choice::model> const opened(job, "model", "choice");
  auto const& fitted = opened.fitted;
  auto const survey = read_choices(fitted, job);
  auto const& cases = survey->cases;
  auto const utilities = fitted.utilities(cases, job.context), shares = choice::shares_from(cases, utilities);
  auto const picks = fitted.picks(cases, utilities);
  table columns{text_column("case", survey->case_ids.names()),
                text_column("alternative", survey->alternatives),
                {"probability"},
                {"predicted", column_type::integer}};
  auto absent = survey->unavailable.begin();
  for (std::size_t one = 0; one < cases.cases(); ++one) {
    auto const add = [&](id_index alternative, double probability, bool is_picked) {
      columns[0].add_id(survey->case_id[one]), columns[1].add_id(alternative);
      columns[2].numbers.push_back(probability), columns[3].integers.push_back(is_picked ? 1 : 0);
    };
    for (auto const row : cases.rows_of(one)) add(cases.alternative[row], shares[row], row == picks[one]);
    for (; absent != survey->unavailable.end() && absent->first == one; ++absent) add(absent->second, 0, false);
  }
  json summary{{"finding", std::format("Gave probabilities for {}.", counted(cases.cases(), "case"))},
               {"method", fitted.method_name},
               {"next", "`tripcast choice what-if` shows how the shares would change."}};
  return {table_stream(columns), [summary] { return summary; }};
}

}  // namespace

command choice_predict() {
  return {"choice",
          "predict",
          "Give each alternative of each case its probability",
          "Writes case, alternative, probability, and predicted, which marks the model's one pick. An alternative that "
          "is not available gets 0.",
          {input("model", "a model from `choice fit`"),
           input("choices", "cases like those of the fit; no choice is needed"),
           out_option("the probabilities", io::table_extensions())},
          io::table_extensions(),
          run_predict};
}

}  // namespace tripcast::commands
