#include "choice/model.h"

#include <algorithm>
#include <format>

#include "core/parallel.h"
#include "core/random.h"
#include "core/statistics.h"
#include "core/text.h"

namespace tripcast::choice {
namespace {

guidance guidance_from(logit const& plain, survey const& cases) {
  guidance guide{cases.terms.directions};
  for (std::size_t k = 0; k < guide.directions.size(); ++k) {
    auto& direction = guide.directions[k];
    if (direction == 0) direction = plain.estimates[k] > 0 ? 1 : -1;
  }
  running_mean effect;
  for (std::size_t k = 0; k < plain.terms.size(); ++k)
    effect.add(std::pow(plain.error_of(plain.clustered, k) / plain.error_of(plain.robust, k), 2));
  guide.design_effect = std::clamp(or_else(effect.value(), 1.0), 1.0,
                                   static_cast<double>(cases.cases()) / static_cast<double>(cases.people()));
  return guide;
}

model::segment fit_segment(survey const& all, std::string const& name, fit_settings const& settings,
                           run_context& context) {
  constexpr std::size_t least_cases = 10, least_people = 40;
  constexpr double most_cases = 40'000;
  if (all.cases() < least_cases)
    throw input_error("", "there are only " + counted(all.cases(), "case"),
                      "A model needs 10, and a good one some hundreds.");
  model::segment made{name, nullptr, logit::fit(all, settings.method == "logit" ? 0 : 0.1, context)};
  warn_of_odd_signs(made.plain, all.terms, context);
  if (settings.method == "logit") return made.fitted = std::make_shared<logit>(made.plain), made;
  auto const cases = all.where([&](std::size_t one) {
    return random_stream(context.seed).branch(one).uniform() * static_cast<double>(all.cases()) < most_cases;
  });
  if (cases.cases() < all.cases())
    context.warn(settings.method + " is fitted to a random 40,000 or so of the cases; the logit takes them all");
  auto const guide = guidance_from(made.plain, cases);
  bool const can_blend = cases.people() >= least_people;
  if (settings.method == "auto" && !can_blend)
    context.warn("with under 40 people to cross-validate on, auto is anfis alone");
  made.fitted =
      settings.is_textbook ? fit_textbook(cases, settings, context)
      : settings.method == "auto" && can_blend
          ? fit_blend(cases, guide, made.blend, context)
          : fit_fuzzy(cases, guide, cases.terms.context.empty() ? fuzzy_parts::rules : fuzzy_parts::rules_and_context,
                      context);
  return made;
}

}  // namespace

void warn_of_odd_signs(logit const& plain, survey_terms const& terms, run_context& context) {
  for (auto const& [k, direction] : terms.directions | std::views::enumerate) {
    if (direction * plain.estimates[k] >= -3 * plain.error_of(plain.clustered, k)) continue;
    context.warn(
        std::format("more {} should be {}, but the choices say otherwise; check it, or see --better and --worse",
                    in_quotes(plain.terms[k]), direction > 0 ? "better" : "worse"));
  }
}

std::vector<std::string> method_names() { return {"auto", "logit", "anfis"}; }

shared_method load_method(json const& entry, model_file const& file) {
  std::string const form = entry.at("form");
  if (form == "logit") return std::make_shared<logit>(logit::load(entry));
  if (form == "fuzzy") return load_fuzzy(entry);
  if (form == "textbook") return load_textbook(entry);
  return form == "trees" ? load_trees(entry, file) : load_blend(entry, file);
}

model model::fit(survey const& cases, std::span<std::string const> segment_names, fit_settings const& settings,
                 run_context& context) {
  model made{settings.is_textbook ? "textbook" : settings.method, cases.terms,
             std::vector<double>(cases.terms.attributes.size())};
  for (std::size_t i = 0; i < cases.x.size(); ++i)
    made.means[i % made.means.size()] += cases.x[i] / static_cast<double>(cases.rows());
  for (auto const& [index, name] : segment_names | std::views::enumerate) {
    try {
      made.segments.push_back(
          name.empty() ? fit_segment(cases, name, settings, context)
                       : fit_segment(cases.where([&](std::size_t one) { return cases.segment[one] == index; }), name,
                                     settings, context));
    } catch (error const& failure) {
      if (name.empty() || failure.kind() != fault::unusable_input) throw;
      throw input_error("segment " + in_quotes(name), std::string(failure.what()) + " Or segment by less", "");
    }
  }
  return made;
}

void model::save(model_file& file) const {
  json entries = json::array();
  for (auto const& one : segments) {
    entries.push_back({{"name", one.name},
                       {"method", one.fitted->save(file, std::format("segment{}", entries.size()))},
                       {"logit", one.plain.save(file, "")}});
  }
  file.header.update({{"method", method_name}, {"terms", terms}, {"means", means}, {"segments", entries}});
}

model model::load(model_file const& file) {
  model made{file.header.at("method"), file.header.at("terms"), file.header.at("means")};
  for (auto const& one : file.header.at("segments"))
    made.segments.push_back({one.at("name"), load_method(one.at("method"), file), logit::load(one.at("logit"))});
  return made;
}

std::vector<double> model::utilities(survey const& cases, run_context const& context) const {
  std::vector<double> all(cases.rows());
  parallel_blocks(context, cases.cases(), 2048, [&](std::size_t begin, std::size_t end) {
    for (auto const& [index, own] : segments | std::views::enumerate) {
      std::vector<std::size_t> rows;
      auto const some = cases.where([&](std::size_t one) { return cases.segment[one] == index; }, &rows, begin, end);
      if (rows.empty()) continue;
      for (auto const& [row, utility] : std::views::zip(rows, own.fitted->utilities(some))) all[row] = utility;
    }
  });
  return all;
}

std::vector<std::size_t> model::picks(survey const& cases, std::span<double const> utilities) const {
  std::vector<std::size_t> rows(cases.cases());
  for (std::size_t one = 0; one < rows.size(); ++one)
    rows[one] = segments[cases.segment[one]].fitted->pick(cases, one).value_or(cases.best_row(one, utilities));
  return rows;
}

}  // namespace tripcast::choice
