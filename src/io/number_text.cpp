#include "io/number_text.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <string>

#include "core/text.h"

namespace tripcast::io {
namespace {

std::optional<double> parse_plain(std::string_view text) {
  double const value = plain_number(text);
  return std::isnan(value) ? std::nullopt : std::optional(value);
}

bool remove_any(std::string_view& text, std::initializer_list<std::string_view> prefixes) {
  auto const* found = std::ranges::find_if(prefixes, [&](auto prefix) { return text.starts_with(prefix); });
  if (found != prefixes.end()) text.remove_prefix(found->size());
  return found != prefixes.end();
}

}  // namespace

double plain_number(std::string_view cell) {
  double value = 0;
  auto const [end, fault] = std::from_chars(cell.data(), cell.data() + cell.size(), value);
  return fault == std::errc{} && end == cell.data() + cell.size() && std::isfinite(value) ? value : std::nan("");
}

bool is_blank(std::string_view cell) {
  constexpr std::array words{"", "na", "n/a", "nan", "null", "none", "#n/a", "<na>", "nat", "-", "--", "\\n", "–", "—"};
  return cell.size() <= 4 && std::ranges::find(words, lower_case(cell)) != words.end();
}

std::optional<double> parse_number(std::string_view cell, char decimal_mark) {
  if (decimal_mark == '.') {
    if (auto const value = parse_plain(cell)) return value;
  }
  if (std::ranges::any_of(cell, [](char c) { return c < 0; })) {
    if (auto const twin = with_plain_digits(cell); twin != cell) return parse_number(twin, decimal_mark);
  }
  std::string plain = remove_any(cell, {"-", "−"}) ? "-" : "";
  if (plain.empty()) remove_any(cell, {"+"});
  auto const take_digits = [&] {
    auto const count = static_cast<std::size_t>(std::ranges::find_if_not(cell, is_digit) - cell.begin());
    plain += cell.substr(0, count);
    cell.remove_prefix(count);
    return count;
  };
  bool const starts_with_zero = cell.starts_with('0');
  auto const leading = take_digits();
  while (remove_any(cell, {decimal_mark == '.' ? "," : ".", " ", "'", "’", "\u00A0", "\u202F", "\u2009"})) {
    if (leading == 0 || leading > 3 || starts_with_zero || take_digits() != 3) return std::nullopt;
  }
  if (cell.starts_with(decimal_mark)) {
    plain += '.';
    cell.remove_prefix(1);
  }
  if (cell.find_first_not_of("0123456789eE+-") != std::string_view::npos) return std::nullopt;
  return parse_plain(plain.append(cell));
}

std::optional<double> parse_truth(std::string_view cell) {
  auto const word = lower_case(cell);
  if (word == "true" || word == "yes" || word == "t" || word == "y") return 1;
  if (word == "false" || word == "no" || word == "f" || word == "n") return 0;
  return std::nullopt;
}

void decimal_evidence::add(std::string_view cell) {
  auto const by_point = parse_number(cell, '.'), by_comma = parse_number(cell, ',');
  if (!by_point || !by_comma) {
    only_point_ |= by_point.has_value();
    only_comma_ |= by_comma.has_value();
  } else if (*by_point != *by_comma) {
    open_mark_ = cell[cell.find_first_of(".,")];
    ++open_cells_;
  } else if (*by_point != 0) {
    ++(std::abs(*by_point) < 1000 ? small_whole_cells_ : large_whole_cells_);
  }
}

std::optional<char> decimal_evidence::mark() const {
  if (is_certain()) return only_point_ ? '.' : ',';
  if (only_point_) return std::nullopt;
  if (open_cells_ == 0) return '.';
  // A writer that groups thousands groups them all. One that drops ".000" would also write "1.5" or "0.125".
  if (large_whole_cells_ > 0) return open_mark_;
  if (small_whole_cells_ >= 5 && open_cells_ >= 3) return open_mark_ == '.' ? ',' : '.';
  return std::nullopt;
}

}  // namespace tripcast::io
