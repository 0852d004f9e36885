#include "io/survey_layout.h"

#include <algorithm>
#include <ranges>

#include "core/error.h"
#include "core/text.h"

namespace tripcast::io {
namespace {

using labelled_columns = std::vector<std::pair<std::string, std::size_t>>;

// What is left of a header without the stem at one end, if that can be an alternative's name.
std::optional<std::string> label_in(std::string const& header, std::string const& stem) {
  constexpr char const* joints = " _.-:[]()";
  auto const whole = lower_case(header), part = lower_case(stem);
  bool const is_prefix = whole.starts_with(part);
  if (whole.size() <= part.size() || (!is_prefix && !whole.ends_with(part))) return std::nullopt;
  auto const rest = header.substr(is_prefix ? part.size() : 0, whole.size() - part.size());
  auto const first = rest.find_first_not_of(joints), last = rest.find_last_not_of(joints);
  bool const is_apart = is_prefix ? first > 0 : last + 1 < rest.size();
  if (first == std::string::npos || !(is_apart || is_digits(rest) || (is_prefix && rest.size() == 1)))
    return std::nullopt;
  return rest.substr(first, last + 1 - first);
}

labelled_columns columns_of_stem(text_row const& header, std::string const& stem) {
  labelled_columns found;
  for (std::size_t i = 0; i < header.size(); ++i) {
    if (auto const label = label_in(header[i], stem)) found.emplace_back(*label, i);
  }
  return found;
}

// By --column, or else by the first of the role's names that fits some header.
labelled_columns columns_of_role(text_row const& header, role const& wanted, session& reading) {
  auto const given = reading.options.columns.find(wanted.name);
  auto stems = wanted.other_names;
  stems.insert(stems.begin(), wanted.name);
  for (auto const& stem : given != reading.options.columns.end() ? given->second : stems) {
    auto found = columns_of_stem(header, stem);
    if (found.empty()) continue;
    reading.note_used(wanted.name, stem);
    return found;
  }
  return {};
}

survey_layout::column column_labelled(labelled_columns const& columns, std::string const& label) {
  auto const found =
      std::ranges::find(columns, lower_case(label), [](auto const& one) { return lower_case(one.first); });
  return found != columns.end() ? std::optional(found->second) : std::nullopt;
}

enum survey_role : std::size_t {
  case_role,
  person_role,
  weight_role,
  alternative_role,
  available_role,
  chosen_role,
  score_role,
  first_attribute
};

void spread_wide(survey_layout& layout, raw_table const& table, std::span<role const> roles, std::size_t attributes,
                 session& reading) {
  auto const stems = roles.subspan(score_role, 1 + attributes);
  auto const matches = [&](text_row const& row) {
    return std::ranges::fold_left(
        stems, 0UZ, [&](std::size_t sum, role const& one) { return sum + columns_of_role(row, one, reading).size(); });
  };
  auto const best = std::ranges::max_element(table.head(), {}, matches);
  if (best == table.head().end() || matches(*best) < 2)
    refuse_missing(roles[alternative_role], layout.header.empty() && best != table.head().end() ? *best : layout.header,
                   table.name());
  layout.header = *best;
  layout.first_row = table.is_text() ? best - table.head().begin() + 1 : 0;
  std::vector<labelled_columns> found(roles.size());
  for (std::size_t i = available_role; i < first_attribute + attributes; ++i)
    found[i] = columns_of_role(*best, roles[i], reading);
  for (std::size_t i = first_attribute; i < first_attribute + attributes; ++i) {
    if (found[i].empty()) refuse_missing(roles[i], *best, table.name());
  }
  auto const fullest = std::ranges::max(found | std::views::drop(score_role), {}, &labelled_columns::size);
  for (auto const& label : fullest | std::views::keys) {
    auto& slot = layout.slots.emplace_back(
        label, std::vector<survey_layout::column>(), column_labelled(found[available_role], label),
        column_labelled(found[chosen_role], label), column_labelled(found[score_role], label));
    for (auto const& own : found | std::views::drop(first_attribute) | std::views::take(attributes))
      slot.attributes.push_back(column_labelled(own, label));
  }
}

}  // namespace

survey_layout find_survey_layout(raw_table const& table, std::span<std::string const> attributes,
                                 std::span<std::string const> others, session& reading) {
  std::vector<role> roles{
      {"case", value_kind::id, {"case_id", "obs", "observation", "chid", "situation"}},
      {"person", value_kind::id, {"person_id", "respondent", "respondent_id", "subject_id", "individual", "id"}},
      {"weight", value_kind::number},
      {"alternative", value_kind::id, {"alt", "alternative_id"}},
      {"available", value_kind::truth, {"av", "avail", "availability"}},
      {"chosen", value_kind::truth, {"choice"}},
      {"score", value_kind::number, {"rating", "preference"}}};
  for (auto const names : {attributes, others}) {
    for (auto const& name : names) roles.push_back({lower_case(name), value_kind::number});
  }
  auto const plain = find_layout(table, roles, reading);
  survey_layout layout{plain.header, plain.first_row};
  layout.alternative = plain.columns[alternative_role];
  if (!layout.alternative) spread_wide(layout, table, roles, attributes.size(), reading);
  auto const column_of = [&](std::size_t i) -> survey_layout::column {
    bool const is_named = i >= first_attribute && std::ranges::count(layout.header, roles[i].name, lower_case) == 1;
    auto const found = layout.alternative && !is_named ? plain.columns[i]
                                                       : find_column(layout.header, roles[i], table.name(), reading);
    if (!found && (i >= first_attribute || (i == case_role && layout.alternative)))
      refuse_missing(roles[i], layout.header, table.name());
    return found;
  };
  layout.case_id = column_of(case_role), layout.person = column_of(person_role), layout.weight = column_of(weight_role);
  for (auto i = first_attribute + attributes.size(); i < roles.size(); ++i) layout.others.push_back(*column_of(i));
  if (!layout.alternative) return layout.choice = column_of(chosen_role), layout;
  auto& slot = layout.slots.emplace_back("", std::vector<survey_layout::column>(), column_of(available_role),
                                         column_of(chosen_role), column_of(score_role));
  for (std::size_t k = 0; k < attributes.size(); ++k) slot.attributes.push_back(column_of(first_attribute + k));
  return layout;
}

std::optional<double> scale_value(std::string_view word, std::span<std::string const> own_scale) {
  static std::array<std::vector<std::string_view>, 5> const usual{
      {{"verylow", "veryunlikely", "stronglydisagree", "verypoor", "verybad"},
       {"low", "unlikely", "disagree", "poor", "bad"},
       {"medium", "moderate", "average", "neutral", "fair"},
       {"high", "likely", "agree", "good"},
       {"veryhigh", "verylikely", "stronglyagree", "verygood"}}};
  auto const key = header_key(word);
  if (auto const own = std::ranges::find(own_scale, key, header_key); own != own_scale.end())
    return own - own_scale.begin() + 1;
  auto const* const step =
      std::ranges::find_if(usual, [&](auto const& words) { return std::ranges::contains(words, key); });
  return step != usual.end() && own_scale.empty() ? std::optional<double>(step - usual.begin() + 1) : std::nullopt;
}

}  // namespace tripcast::io
