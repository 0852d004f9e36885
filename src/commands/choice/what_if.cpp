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
  if (!number || amount.contains(',')) throw refusal("");
  if (is_share && !is_step) throw refusal("A per cent needs its sign, as in +20% or -20%.");
  if (is_share && *number < -100) throw refusal("Nothing can fall by more than 100%.");
  std::size_t offered = 0, turned_negative = 0;
  bool has_negatives = false;
  for (std::size_t row = 0; row < cases.rows(); ++row) {
    auto& value = cases.x[row * cases.terms.attributes.size() + attribute];
    has_negatives |= value < 0;
    if (cases.alternative[row] != alternative) continue;
    value = is_share ? value * (1 + *number / 100) : is_step ? value + *number : *number;
    ++offered, turned_negative += value < 0 ? 1 : 0;
  }
  if (offered == 0) throw refusal("No case offers " + in_quotes(survey.alternatives[alternative]) + ".");
  if (turned_negative > 0 && !has_negatives &&
      choice::quantity_named(cases.terms.attributes[attribute]) == choice::quantity::time)
    throw refusal("It makes the time negative in " + counted(turned_negative, "case") +
                  "; give a smaller step, or a per cent.");
}

// For people: in per cent, and the change first.
json shown_rows(json const& rows, bool has_segments) {
  json shown = json::array();
  for (auto const& row : rows) {
    auto& own = shown.emplace_back();
    if (has_segments) own["segment"] = row["segment"];
    own["alternative"] = row["alternative"];
    for (auto const* name : {"change", "low", "high", "before", "after"}) own[name] = 100 * row[name].get<double>();
  }
  return shown;
}

result run_what_if(call const& job) {
  opened_model<choice::model> const opened(job, "model", "choice");
  auto const& fitted = opened.fitted;
  auto const survey = read_choices(fitted, job);
  for (auto const& own : fitted.segments) choice::warn_of_odd_signs(own.plain, fitted.terms, job.context);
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
  json summary{{"finding", std::format("With {}, the modelled share of {} goes from {:.1f}% to {:.1f}%. The change has "
                                       "an 80% interval of {:+.1f} to {:+.1f} points.",
                                       join(job.args.all("change"), " and "), survey->alternatives[most.alternative],
                                       100 * most.before, 100 * most.after, 100 * most.low, 100 * most.high)},
               {"method", fitted.method_name},
               {"shares", rows},
               {"next", "`tripcast choice evaluate` shows how far to trust the model."}};
  return {table_of(rows, columns_like(rows[0])), [summary] { return summary; },
          [=](report::page& page) {
            page.add("Change of each share", "", report::bars("percentage points", labels, points));
            page.add("Shares before and after",
                     "Shares are in per cent and changes in points. low and high bound the change at 80%, from the "
                     "survey's sampling error.",
                     report::table(shown_rows(rows, survey->segments.size() > 1)));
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
