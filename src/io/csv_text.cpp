#include "io/csv_text.h"

#include "core/text.h"

namespace tripcast::io {
namespace {

bool looks_like_formula(std::string_view text) {
  auto const first = text.find_first_not_of('\'');
  if (first == std::string_view::npos) return false;
  if (text[first] == '-' && is_digits(text.substr(first + 1))) return false;
  return std::string_view("=+-@\t\r").contains(text[first]);
}

}  // namespace

std::string csv_quoted(std::string_view text) {
  if (text.find_first_of(",;|\t\"\r\n") == std::string_view::npos) return std::string(text);
  std::string quoted = "\"";
  for (char const c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

std::string csv_field(std::string_view text) {
  return csv_quoted((looks_like_formula(text) ? "'" : "") + std::string(text));
}

std::string_view id_in(std::string_view cell) {
  cell = trimmed(cell);
  if (cell.ends_with(".0") && is_digits(cell.substr(0, cell.size() - 2))) cell.remove_suffix(2);
  return cell;
}

std::string_view id_in_csv(std::string_view cell) {
  cell = id_in(cell);
  return cell.starts_with('\'') && looks_like_formula(cell) ? cell.substr(1) : cell;
}

}  // namespace tripcast::io
