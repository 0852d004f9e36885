#include <algorithm>
#include <cmath>
#include <format>

#include "commands/command.h"
#include "core/text.h"
#include "io/number_text.h"

namespace tripcast::commands {
namespace {

std::string spelled(option const& declared) {
  return declared.is_positional ? declared.value_name : "--" + declared.name;
}

void check_value(option const& declared, std::string& value) {
  auto const cause = std::format("{} cannot be {}", spelled(declared), in_quotes(value));
  if (declared.type == value_type::choice) {
    value = lower_case(value);
    if (std::ranges::count(declared.choices, value) > 0) return;
    throw call_error(cause, "Choose from " + listed(declared.choices) + "." + suggestion(value, declared.choices));
  }
  if (value.empty()) throw call_error(spelled(declared) + " is empty", "Give it a value, or leave it out.");
  if (declared.type != value_type::number && declared.type != value_type::whole_number) return;
  bool const must_be_whole = declared.type == value_type::whole_number;
  auto const number = !value.contains(',') ? io::parse_number(value, '.') : std::nullopt;
  if (number && *number >= declared.least && *number <= declared.most &&
      (!must_be_whole || *number == std::floor(*number)))
    return;
  throw call_error(cause, std::format("Give a {}number from {} to {}.", must_be_whole ? "whole " : "",
                                      readable(declared.least), readable(declared.most)));
}

}  // namespace

option option::required() const {
  auto changed = *this;
  changed.is_required = true;
  return changed;
}

option option::repeated() const {
  auto changed = *this;
  changed.is_repeated = true;
  return changed;
}

arguments::arguments(std::vector<option> const& declared, option_values given) {
  for (auto const& one : declared) {
    auto& values = values_[one.name] = std::move(given[one.name]);
    given.erase(one.name);
    if (values.empty() && one.is_required)
      throw call_error(spelled(one) + " is missing", "It gives: " + one.help + ".");
    if (values.size() > 1 && !one.is_repeated)
      throw call_error(spelled(one) + " is given more than once", "Give it once.");
    if (values.empty() && !one.default_value.empty()) values.push_back(one.default_value);
    for (auto& value : values) check_value(one, value);
  }
  if (!given.empty()) throw call_error("there is no option --" + given.begin()->first, "");
}

std::vector<std::string> const& arguments::all(std::string const& name) const {
  static std::vector<std::string> const none;
  auto const found = values_.find(name);
  return found != values_.end() ? found->second : none;
}

double arguments::number(std::string const& name) const {
  expect(has(name), "a number option to have a value");
  return *io::parse_number(text(name), '.');
}

}  // namespace tripcast::commands
