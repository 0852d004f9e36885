#include <algorithm>
#include <format>

#include "commands/choice/pages.h"
#include "core/text.h"
#include "report/charts.h"

namespace tripcast::commands {
namespace {

// Each attribute's worth in the first cost, if people avoid that.
json values_in_cost(choice::logit const& own, choice::survey_terms const& terms) {
  auto const& attributes = terms.attributes;
  std::size_t const cost =
      std::ranges::find(attributes, choice::quantity::cost, choice::quantity_named) - attributes.begin();
  json rows = json::array();
  for (std::size_t k = 0; k < attributes.size() && cost < attributes.size(); ++k) {
    if (k == cost || own.estimates[cost] >= 0) continue;
    auto const [value, spread] = own.ratio(k, cost);
    bool const is_time = choice::quantity_named(attributes[k]) == choice::quantity::time;
    rows.push_back({{"attribute", attributes[k]},
                    {"in", attributes[cost]},
                    {"each", value},
                    {"clustered_se", spread},
                    {"per_60_minutes", is_time ? json(60 * value) : json()}});
  }
  return rows;
}

json logit_summary(choice::logit const& own, choice::survey const& cases) {
  json summary{{"log_likelihood", own.log_likelihood},
               {"rho_squared", 1 - own.log_likelihood / own.null_log_likelihood}};
  for (auto const& [k, term] : own.terms | std::views::enumerate) {
    summary["estimates"][term] = own.estimates[k];
    summary["se"][term] = own.error_of(own.classical, k);
    summary["robust_se"][term] = own.error_of(own.robust, k);
    summary["clustered_se"][term] = own.error_of(own.clustered, k);
  }
  auto const& attributes = cases.terms.attributes;
  auto const shares = choice::shares_from(cases, own.utilities(cases));
  for (std::size_t k = 0; k < attributes.size(); ++k) {
    for (id_index one = 0; one < cases.terms.alternatives.size() && cases.terms.alternatives.size() <= 12; ++one) {
      auto& row = summary["elasticities"][k];
      row["attribute"] = attributes[k];
      row["of " + cases.terms.alternatives[one]] = own.elasticity(cases, one, k, shares);
    }
  }
  if (auto const values = values_in_cost(own, cases.terms); !values.empty()) summary["values"] = values;
  return summary;
}

// What a logit says in a sentence, whatever the method.
std::string main_lesson(choice::logit const& own, choice::survey_terms const& terms) {
  auto const& attributes = terms.attributes;
  for (auto const& row : values_in_cost(own, terms)) {
    if (auto const& hour = row["per_60_minutes"]; hour.is_number() && hour > 0)
      return std::format(" By a logit, 60 of {} are worth {} {}.", row["attribute"].get<std::string>(), readable(hour),
                         row["in"].get<std::string>());
  }
  if (attributes.empty()) return "";
  auto const sureness = [&](std::size_t k) { return std::abs(own.estimates[k]) / own.error_of(own.clustered, k); };
  auto const clearest = std::ranges::max(std::views::iota(0UZ, attributes.size()), {}, sureness);
  return sureness(clearest) > 2 ? std::format(" Most clearly, people choose {} {}.",
                                              own.estimates[clearest] < 0 ? "less" : "more", attributes[clearest])
                                : " No attribute has a clear effect.";
}

json term_rows(choice::model const& fitted) {
  json rows = json::array();
  for (auto const& [name, unused, own, blend] : fitted.segments) {
    for (auto const& [k, term] : own.terms | std::views::enumerate) {
      rows.push_back({{"segment", name},
                      {"term", term},
                      {"estimate", own.estimates[k]},
                      {"se", own.error_of(own.classical, k)},
                      {"robust_se", own.error_of(own.robust, k)},
                      {"clustered_se", own.error_of(own.clustered, k)},
                      {"t", own.estimates[k] / own.error_of(own.clustered, k)}});
    }
  }
  return without_empty_segment(rows);
}

// Whether the segments differ by more than chance, by their logits against one for all.
json segment_test(choice::model const& fitted, choice::survey const& cases, run_context const& context) {
  auto const pooled = choice::logit::fit(cases, 0.1, context);
  double gain = -pooled.log_likelihood;
  for (auto const& own : fitted.segments) gain += own.plain.log_likelihood;
  return {{"likelihood_ratio", 2 * gain}, {"degrees_of_freedom", pooled.terms.size() * (fitted.segments.size() - 1)}};
}

result run_fit(call const& job) {
  bool const is_textbook = job.args.has("textbook");
  auto const method = is_textbook && job.args.text("method") == "auto" ? "anfis" : job.args.text("method");
  if (is_textbook && method != "anfis")
    throw call_error("--textbook is a form of anfis", "Leave out one of --textbook and --method.");
  auto const survey = read_choices(job);
  auto const& cases = survey->cases;
  if (method == "logit" && !cases.terms.context.empty())
    job.context.warn("the logit has no terms for --context; --segment gives each group its own");
  auto const fitted = std::make_shared<choice::model const>(
      choice::model::fit(cases, survey->segments, settings_of(job.args, method, is_textbook), job.context));
  model_file file{"choice", {{"seed", job.context.seed}}};
  fitted->save(file);
  auto const shares = share_rows(*fitted, *survey, job.context);
  bool const has_segments = !cases.terms.segment_columns.empty();
  json summary{{"finding", std::format("Fitted {} to {} by {}{}.", is_textbook ? "the textbook anfis" : method,
                                       counted(cases.cases(), "choice"), counted(cases.people(), "respondent"),
                                       has_segments ? ", in " + counted(survey->segments.size(), "segment") : "") +
                               (has_segments ? "" : main_lesson(fitted->segments[0].plain, cases.terms))},
               {"method", fitted->method_name}};
  for (auto const& [index, own] : fitted->segments | std::views::enumerate) {
    auto& part = has_segments ? summary["segments"][own.name] : summary;
    if (method == "logit")
      part.update(logit_summary(
          own.plain, has_segments ? cases.where([&](std::size_t one) { return cases.segment[one] == index; }) : cases));
    part.update(own.blend.is_null() ? json::object() : json{{"blend", own.blend}});
  }
  if (survey->segments.size() > 1) summary["segments_against_one_logit"] = segment_test(*fitted, cases, job.context);
  if (method == "logit") summary["terms"] = term_rows(*fitted);
  summary["shares"] = shares;
  summary["for_json"] = {"estimates", "se", "robust_se", "clustered_se", "segments"};
  summary["next"] = "`tripcast choice evaluate` tests it on unseen people; `tripcast choice what-if` tries a change.";
  auto const page = [=](report::page& report) {
    report.add("Shares", "On the cases that it was fitted to.", report::table(shares));
    add_model_sections(report, *fitted, *survey, job.context);
    report.add(method == "logit" ? "The logit" : "A logit, for comparison",
               "t is the estimate over its error, clustered by person.", report::table(term_rows(*fitted)));
    if (summary.contains("values"))
      report.add("What each attribute is worth", "The last column takes a time to be in minutes.",
                 report::table(summary["values"]));
    if (summary.contains("elasticities"))
      report.add("Elasticities", "The per cent change of a share for one per cent of its own attribute.",
                 report::table(summary["elasticities"]));
  };
  return {std::move(file), [summary] { return summary; }, page};
}

}  // namespace

command choice_fit() {
  return {"choice",
          "fit",
          "Fit a model of route choice to a survey",
          "logit is the multinomial logit, with its errors, values of time and elasticities. anfis adds fuzzy rules to "
          "it. auto "
          "blends both with boosted trees, by cross-validation over people.",
          choice_options() +
              std::vector{choice_option("method", "how to model", choice::method_names()), out_option("the model")} +
              textbook_options() + report_options(),
          {},
          run_fit};
}

}  // namespace tripcast::commands
