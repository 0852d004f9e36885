#include "cli/summary.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <vector>

#include "core/text.h"

namespace tripcast::cli {
namespace {

constexpr std::size_t most_rows = 25;

using text_rows = std::vector<std::vector<std::string>>;

std::string label(std::string key) {
  std::ranges::replace(key, '_', ' ');
  return key;
}

std::string value_text(json const& value) {
  if (value.is_string()) return printable(value);
  if (value.is_number()) return std::isnan(value.get<double>()) ? "-" : readable(value);
  if (!value.is_structured()) return value.is_null() ? "-" : value == true ? "yes" : "no";
  std::vector<std::string> parts;
  for (auto const& [key, part] : value.items())
    parts.push_back((value.is_object() ? label(key) + " " : "") + value_text(part));
  return listed(parts);
}

std::string aligned(text_rows const& rows, std::vector<bool> const& is_right) {
  std::vector<std::size_t> widths(is_right.size());
  for (auto const& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (auto const& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      text += is_right[i] ? std::format("  {:>{}}", row[i], widths[i]) : std::format("  {:<{}}", row[i], widths[i]);
    }
    text.erase(text.find_last_not_of(' ') + 1) += '\n';
  }
  return text;
}

std::string table_text(json const& objects) {
  text_rows rows(1);
  std::vector<bool> is_right;
  for (auto const& [key, value] : objects[0].items()) {
    rows[0].push_back(label(key));
    is_right.push_back(value.is_number() || value.is_null());
  }
  for (std::size_t i = 0; i < std::min(objects.size(), most_rows); ++i) {
    auto& row = rows.emplace_back();
    for (auto const& value : objects[i]) row.push_back(value_text(value));
  }
  return aligned(rows, is_right) +
         (objects.size() > most_rows ? std::format("  and {} more; --json has them all\n", objects.size() - most_rows)
                                     : "");
}

json input_rows(json const& inputs) {
  json rows = json::array();
  for (auto const& input : inputs) {
    std::size_t dropped = 0;
    for (auto const& count : input["dropped"]) dropped += count.get<std::size_t>();
    rows.push_back({{"file", input["file"]},
                    {"rows", input["rows"]},
                    {"dropped", dropped},
                    {"notes", join(input["notes"].get<std::vector<std::string>>(), "; ")}});
  }
  return rows;
}

}  // namespace

std::string printable(std::string text) {
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' ' || c == 0x7F; }, ' ');
  return text;
}

std::string for_people(json const& summary) {
  text_rows facts;
  std::string tables;
  for (auto const& [key, value] : summary.items()) {
    if (key == "finding" || key == "next" || key == "warnings" || (key == "inputs" && value.empty())) continue;
    if (std::ranges::contains(summary.value("for_json", json::array()), json(key)) || key == "for_json") continue;
    if (key == "commands") {
      tables += "\n";
      for (auto const& line : value) tables += "  " + value_text(line) + "\n";
    } else if (value.is_array() && !value.empty() && value[0].is_object()) {
      tables += "\n" + label(key) + "\n" + table_text(key == "inputs" ? input_rows(value) : value);
    } else {
      facts.push_back({label(key), value_text(value)});
    }
  }
  return value_text(summary["finding"]) + "\n" + (facts.empty() ? "" : "\n" + aligned(facts, {false, false})) + tables +
         (summary.contains("next") ? "\nNext: " + value_text(summary["next"]) + "\n" : "");
}

}  // namespace tripcast::cli
