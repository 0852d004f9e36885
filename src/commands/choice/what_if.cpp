#include <algorithm>
#include <format>

#include "choice/evaluation.h"
#include "commands/choice/pages.h"
#include "core/json_table.h"
#include "core/text.h"
#include "io/number_text.h"
#include "io/table_writer.h"
#include "report/charts.h"

namespace tripcast::commands {
namespace {

void apply_change(std::string const& words, loaded_choices const& survey, choice::survey& cases) {
  auto const refusal = [&](std::string const& hint) {
    return call_error("--change cannot be " + in_quotes(words),
                      hint.empty() ? "Write ALTERNATIVE:ATTRIBUTE= and then -20%, +5 or 30." : hint);
  };
  auto const equals = words.rfind('='), colon = words.rfind(':', equals);
  if (equals == std::string::npos || colon == std::string::npos) throw refusal("");
  auto const place_in = [&](std::span<std::string const> names, std::string const& name) {
    auto const found = std::ranges::find(names, lower_case(trimmed(name)), lower_case);
    if (found == names.end()) throw refusal("Choose from " + listed(names) + "." + suggestion(name, names));
    return static_cast<std::size_t>(found - names.begin());
  };
  auto const alternative = place_in(survey.alternatives, words.substr(0, colon)),
             attribute = place_in(cases.terms.attributes, words.substr(colon + 1, equals - colon - 1));
  auto const amount = trimmed(std::string_view(words).substr(equals + 1));
  bool const is_share = amount.ends_with('%'), is_step = amount.starts_with('+') || amount.starts_with('-');
  auto const number = io::parse_number(amount.substr(0, amount.size() - (is_share ? 1 : 0)), '.').or_else([&] {
    return is_step ? std::nullopt : io::scale_value(amount, cases.terms.scale_words);
  });
  if (!number || amount.contains(',') || (is_share && (!is_step || *number < -100))) throw refusal("");
  for (std::size_t row = 0; row < cases.rows(); ++row) {
    auto& value = cases.x[row * cases.terms.attributes.size() + attribute];
    if (cases.alternative[row] == alternative)
      value = is_share ? value * (1 + *number / 100) : is_step ? value + *number : *number;
  }
}

result run_what_if(call const& job) {
  opened_model<choice::model> const opened(job, "model", "choice");
  auto const& fitted = opened.fitted;
  auto const survey = read_choices(fitted, job);
  auto changed = survey->cases;
  for (auto const& words : job.args.all("change")) apply_change(words, *survey, changed);
  auto changes = choice::compare_shares(fitted, survey->cases, changed, job.context);
  std::ranges::stable_partition(changes, [](auto const& one) { return one.segment == no_id; });
  json rows = json::array();
  std::vector<std::string> labels;
  std::vector<double> points;
  for (auto const& [segment, alternative, before, after, low, high] : changes) {
    rows.push_back({{"segment", segment == no_id ? "all" : survey->segments[segment]},
                    {"alternative", survey->alternatives[alternative]},
                    {"before", before},
                    {"after", after},
                    {"change", after - before},
                    {"low", low},
                    {"high", high}});
    labels.push_back(survey->alternatives[alternative] + (segment == no_id ? "" : ", " + survey->segments[segment]));
    points.push_back(100 * (after - before));
  }
  auto const most = std::ranges::max(
      changes, {}, [](auto const& one) { return one.segment == no_id ? std::abs(one.after - one.before) : -1; });
  json summary{
      {"finding",
       std::format(
           "With {}, the share of {} goes from {:.1f}% to {:.1f}%: a change of {:+.1f} to {:+.1f} points, at 80%.",
           join(job.args.all("change"), " and "), survey->alternatives[most.alternative], 100 * most.before,
           100 * most.after, 100 * most.low, 100 * most.high)},
      {"shares", rows}};
  return {table_of(rows, columns_like(rows[0])), [summary] { return summary; },
          [=](report::page& page) {
            page.add("Change of each share", "", report::bars("percentage points", labels, points));
            page.add("Shares before and after",
                     "From 0 to 1. low and high bound the change at 80%, from the survey's sampling error.",
                     report::table(rows));
          }};
}

}  // namespace

command choice_what_if() {
  auto out = out_option("the shares", io::table_extensions());
  out.is_required = false;
  return {
      "choice",
      "what-if",
      "Show how the shares change when an alternative does",
      "Gives each alternative's share before and after, by segment, with an 80% interval for the change.",
      std::vector{input("model", "a model from `choice fit`"), input("choices", "the cases to apply it to"),
                  text_option("change", "ALT:ATTRIBUTE=X", "X is a per cent (-20%), a step (+5) or a new value (30)")
                      .required()
                      .repeated(),
                  out} +
          report_options(),
      io::table_extensions(),
      run_what_if};
}

}  // namespace tripcast::commands
