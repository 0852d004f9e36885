#include "commands/choice/survey_input.h"

#include <algorithm>
#include <cmath>
#include <format>

#include "commands/choice/survey_rows.h"
#include "core/statistics.h"
#include "core/text.h"

namespace tripcast::commands {
namespace {

constexpr std::size_t most_alternatives = 200, most_attributes = 100;  // in a case

std::vector<std::string> list_in(arguments const& args, std::string const& name) {
  std::vector<std::string> words;
  for (auto const& one : args.all(name)) words.append_range(split(one, ','));
  if (id_pool(words).size() < words.size() || std::ranges::contains(words, "") || words.size() > most_attributes)
    throw call_error("--" + name + " has a name twice, an empty one or over a hundred",
                     "List each once, with commas between.");
  return words;
}

std::size_t place_among(std::string const& word, std::span<std::string const> names, std::string const& option_name) {
  auto const found = std::ranges::find(names, lower_case(word), lower_case);
  if (found == names.end())
    throw call_error(std::format("--{} cannot name {}", option_name, in_quotes(word)),
                     "Choose from " + listed(names) + "." + suggestion(word, names));
  return found - names.begin();
}

choice::survey_terms terms_of(arguments const& args) {
  choice::survey_terms terms{.attributes = list_in(args, "attributes"),
                             .constants = list_in(args, "constants"),
                             .segment_columns = list_in(args, "segment"),
                             .scale_words = list_in(args, "scale")};
  if (terms.attributes.empty() && terms.constants.empty())
    throw call_error("there is nothing to explain the choices by", "Give --attributes, or --constants.");
  for (auto const& name : list_in(args, "context")) terms.context.push_back({name});
  for (auto const& name : terms.attributes) {
    auto const kind = choice::quantity_named(name);
    terms.directions.push_back(kind == choice::quantity::time || kind == choice::quantity::cost ? -1 : 0);
  }
  for (auto const& [name, direction] : {std::pair{"better", 1}, {"worse", -1}}) {
    for (auto const& word : list_in(args, name))
      terms.directions[place_among(word, terms.attributes, name)] = direction;
  }
  return terms;
}

void renumber(survey_rows& found, id_index survey_rows::row::* which, std::span<id_index const> moved) {
  for (auto& row : found.rows) row.*which = row.*which != no_id ? moved[row.*which] : no_id;
}

// Why a case is of no use, or nothing.
std::string fault_of_case(survey_rows const& found, std::span<std::size_t const> rows,
                          choice::survey_terms const& terms) {
  double total = 0;
  bool has_any = false;
  for (auto const i : rows) {
    auto const& row = found.rows[i];
    if (!row.is_available && found.response == "chosen" && row.response > 0)
      return "case whose choice was not available";
    if (!row.is_available) continue;
    for (std::size_t k = 0; k < terms.attributes.size(); ++k) {
      if (!(std::abs(found.x[i * terms.attributes.size() + k]) < 1e15))
        return "case with a blank or unreadable " + terms.attributes[k];
    }
    for (std::size_t k = 0; k < terms.context.size(); ++k) {
      if (std::isnan(found.context[i * terms.context.size() + k]))
        return "case with a blank or unreadable " + terms.context[k].name;
    }
    if (!(row.weight > 0)) return "case with no weight above zero";
    has_any = true;
    total += std::isnan(row.response) && found.response == "chosen" ? 0 : row.response;
  }
  if (!has_any) return "case with nothing available";
  return found.response.empty() || total > 0 ? ""
         : found.response == "chosen"        ? "case with no choice"
                                             : "case that lacks a score";
}

void add_case(survey_rows const& found, std::span<std::size_t const> rows, loaded_choices& made) {
  auto& cases = made.cases;
  auto const& first = found.rows[rows[0]];
  auto const attributes = cases.terms.attributes.size(), columns = cases.terms.context.size();
  for (auto const i : rows) {
    auto const& row = found.rows[i];
    if (!row.is_available) {
      made.unavailable.emplace_back(cases.cases(), row.alternative);
      continue;
    }
    cases.alternative.push_back(row.alternative), cases.share.push_back(std::isnan(row.response) ? 0 : row.response);
    cases.x.append_range(std::span(found.x).subspan(i * attributes, attributes));
    cases.context.append_range(std::span(found.context).subspan(i * columns, columns));
  }
  auto const shares = std::span(cases.share).subspan(cases.rows());
  float const total = std::ranges::fold_left(shares, 0.0F, std::plus{});
  for (auto& share : shares) share /= total > 0 ? total : 1;
  cases.starts.push_back(cases.share.size());
  cases.person.push_back(first.person != no_id ? first.person
                                               : static_cast<id_index>(found.people.size() + first.case_id));
  cases.segment.push_back(first.segment),
      cases.weight.push_back(
          std::ranges::max(rows | std::views::transform([&](auto i) { return or_else(found.rows[i].weight, 0.0F); })));
  made.case_id.push_back(first.case_id);
}

std::shared_ptr<loaded_choices> gather_cases(survey_rows& found, choice::survey_terms const& terms, call const& job) {
  renumber(found, &survey_rows::row::case_id, found.case_ids.sort());
  renumber(found, &survey_rows::row::person, found.people.sort());
  std::vector order(std::from_range, std::views::iota(0UZ, found.rows.size()));
  auto const key = [&](std::size_t i) {
    return std::tuple(found.rows[i].case_id, found.rows[i].person, found.rows[i].alternative);
  };
  if (!std::ranges::is_sorted(order, {}, key)) std::ranges::sort(order, {}, key);
  auto const made = std::make_shared<loaded_choices>(choice::survey{terms});
  auto const is_same_case = [&](std::size_t a, std::size_t b) {
    return found.rows[a].case_id == found.rows[b].case_id && found.rows[a].person == found.rows[b].person;
  };
  for (auto const rows : order | std::views::chunk_by(is_same_case)) {
    auto const place = [&] { return "case " + in_quotes(found.case_ids[found.rows[rows[0]].case_id]); };
    if (std::ranges::adjacent_find(rows, {}, key) != rows.end() || rows.size() > most_alternatives)
      throw input_error(found.log.file + ", " + place(), "it has an alternative twice, or over 200",
                        "Give each case its own id; --column case=HEADER names that column.");
    if (auto const fault = fault_of_case(found, rows, terms); fault.empty()) {
      add_case(found, rows, *made);
    } else {
      found.log.drop(fault, rows.size() / found.rows_a_line, place());
    }
  }
  if (2 * found.log.dropped_rows() > found.log.rows)
    throw input_error(found.log.file, "most cases are of no use: " + found.log.describe_dropped(),
                      "Check the columns (--column) and the words of any scale (--scale).");
  double const mean =
      std::ranges::fold_left(made->cases.weight, 0.0, std::plus{}) / static_cast<double>(made->cases.cases());
  for (auto& weight : made->cases.weight) weight = static_cast<float>(weight / mean);
  made->alternatives = found.alternatives.names(), made->segments = found.segments.names(),
  made->case_ids = std::move(found.case_ids);
  job.context.record(found.log);
  job.files.require_columns_used();
  return made;
}

}  // namespace

std::vector<option> choice_options() {
  auto const names = [](char const* name, char const* help) { return text_option(name, "A,B,...", help).repeated(); };
  return {
      input("choices", "the survey, long (case, alternative, chosen or score) or wide"),
      names("attributes", "columns that describe an alternative; in a wide table, the part that their headers share"),
      names("context", "columns that describe the person or the trip, for auto and anfis"),
      names("constants", "alternatives that get a constant"),
      names("segment", "columns whose every combination gets a model of its own"),
      names("worse", "attributes of which more never helps (default: times and costs, by their names)"),
      names("better", "attributes of which more never harms"),
      names("scale", "the words of a scale from lowest to highest (default: the usual five-point ones)"),
      choice_option("response", "the column to explain; auto takes score if there is one",
                    {"auto", "chosen", "score"})};
}

std::vector<option> textbook_options() {
  return {flag_option("textbook", "make anfis the Surat study's: a full grid of rules for each pair of routes"),
          choice_option("shape", "the textbook's sets", {"triangle", "bell", "gaussian"}),
          whole_option("sets", "the textbook's sets for each attribute", "5", 2, 9),
          whole_option("epochs", "the textbook's rounds of hybrid learning", "10", 1, 10'000)};
}

choice::fit_settings settings_of(arguments const& args, std::string const& method, bool is_textbook) {
  auto const shape = args.text("shape");
  return {method, is_textbook,
          shape == "bell"       ? learn::set_shape::bell
          : shape == "gaussian" ? learn::set_shape::gaussian
                                : learn::set_shape::triangle,
          static_cast<std::size_t>(args.number("sets")), args.whole_number("epochs")};
}

std::shared_ptr<loaded_choices const> read_choices(call const& job) {
  auto terms = terms_of(job.args);
  auto found = read_survey_rows(terms, true, job);
  renumber(found, &survey_rows::row::alternative, found.alternatives.sort());
  renumber(found, &survey_rows::row::segment, found.segments.sort());
  terms.alternatives = found.alternatives.names();
  for (auto& name : terms.constants) name = terms.alternatives[place_among(name, terms.alternatives, "constants")];
  for (std::size_t k = 0; k < terms.context.size(); ++k) {
    auto const moved = found.levels[k].sort();
    terms.context[k].levels = found.levels[k].names();
    for (auto i = k; i < found.context.size() && !terms.context[k].is_numeric; i += terms.context.size())
      found.context[i] = found.context[i] != no_id ? moved[static_cast<id_index>(found.context[i])] : no_id;
  }
  if (found.response == "score") found.log.notes.emplace_back("each case's scores are scaled to add up to 1");
  return gather_cases(found, terms, job);
}

std::shared_ptr<loaded_choices const> read_choices(choice::model const& fitted, call const& job) {
  auto terms = fitted.terms;
  auto found = read_survey_rows(terms, false, job);
  id_pool const known(
      std::vector(std::from_range, fitted.segments | std::views::transform(&choice::model::segment::name)));
  auto const places = found.segments.positions_in(known);
  if (auto const lost = std::ranges::find(places, no_id); lost != places.end())
    throw input_error(found.log.file, "the model has no segment " + in_quotes(found.segments[lost - places.begin()]),
                      "It has " + listed(known.names()) + ".");
  renumber(found, &survey_rows::row::segment, places);
  found.segments = known;
  auto const warn_of_new = [&](id_pool const& pool, std::size_t count, std::string const& what) {
    if (pool.size() > count)
      job.context.warn(std::format("the model has not seen these values of {}, so they get no term of their own: {}",
                                   what, listed(std::span(pool.names()).subspan(count), 5)));
  };
  if (!terms.constants.empty() || fitted.method_name == "textbook")
    warn_of_new(found.alternatives, terms.alternatives.size(), "alternative");
  for (auto const& [pool, own] : std::views::zip(found.levels, terms.context))
    warn_of_new(pool, own.levels.size(), own.name);
  return gather_cases(found, terms, job);
}

}  // namespace tripcast::commands
