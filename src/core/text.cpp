#include "core/text.h"

#include <algorithm>
#include <array>
#include <clocale>
#include <cmath>
#include <cwctype>
#include <format>
#include <numeric>

namespace tripcast {
namespace {

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (char const letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 0; j < b.size(); ++j) {
      std::size_t const substituted = diagonal + (letter == b[j] ? 0 : 1);
      diagonal = row[j + 1];
      row[j + 1] = std::min({substituted, row[j] + 1, row[j + 1] + 1});
    }
  }
  return row.back();
}

bool continues_character(char byte) { return (byte & 0xC0) == 0x80; }

}  // namespace

bool is_digits(std::string_view text) { return !text.empty() && std::ranges::all_of(text, is_digit); }

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view no_break_space = "\xC2\xA0";
  auto const is_space = [](char c) { return c == ' ' || (c >= '\t' && c <= '\r'); };
  while (!text.empty()) {
    if (is_space(text.front())) {
      text.remove_prefix(1);
    } else if (is_space(text.back())) {
      text.remove_suffix(1);
    } else if (text.starts_with(no_break_space)) {
      text.remove_prefix(2);
    } else if (text.ends_with(no_break_space)) {
      text.remove_suffix(2);
    } else {
      break;
    }
  }
  return text;
}

std::string lower_case(std::string_view text) {
  static locale_t const unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  std::string lower(text);
  for (std::size_t i = 0; i < lower.size(); ++i) {
    if (lower[i] >= 'A' && lower[i] <= 'Z') lower[i] += 'a' - 'A';
    // The alphabets that have capitals (Latin, Greek, Cyrillic, Armenian) take two bytes a letter.
    if ((lower[i] & 0xE0) != 0xC0 || i + 1 == lower.size() || unicode == nullptr) continue;
    auto const letter = towlower_l((lower[i] & 0x1F) << 6 | (lower[i + 1] & 0x3F), unicode);
    if (letter < 0x80 || letter >= 0x800) continue;
    lower[i] = static_cast<char>(0xC0 | letter >> 6);
    lower[++i] = static_cast<char>(0x80 | (letter & 0x3F));
  }
  return lower;
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  for (std::size_t begin = 0; begin <= text.size();) {
    std::size_t const end = std::min(text.find(separator, begin), text.size());
    parts.emplace_back(trimmed(text.substr(begin, end - begin)));
    begin = end + 1;
  }
  return parts;
}

std::string join(std::span<std::string const> parts, std::string_view separator) {
  std::string joined;
  for (auto const& part : parts) joined.append(&part == parts.data() ? "" : separator).append(part);
  return joined;
}

std::string with_plain_digits(std::string_view text) {
  struct run_of_twins {
    std::string_view lead;  // of the UTF-8 sequence
    unsigned char first, count;
    char twin;
  };
  constexpr std::array<run_of_twins, 5> runs{{{"\xEF\xBC", 0x81, 63, '!'},
                                              {"\xEF\xBD", 0x80, 31, '`'},
                                              {"\xD9", 0xA0, 10, '0'},
                                              {"\xDB", 0xB0, 10, '0'},
                                              {"\xD9", 0xAB, 1, '.'}}};
  std::string plain;
  while (!text.empty()) {
    auto const step = [&](run_of_twins const& run) {
      return static_cast<unsigned char>(text[run.lead.size()] - run.first);
    };
    auto const* const run = std::ranges::find_if(runs, [&](auto const& one) {
      return text.size() > one.lead.size() && text.starts_with(one.lead) && step(one) < one.count;
    });
    plain += run != runs.end() ? static_cast<char>(run->twin + step(*run)) : text[0];
    text.remove_prefix(run != runs.end() ? run->lead.size() + 1 : 1);
  }
  return plain;
}

std::string header_key(std::string_view header) {
  auto key = lower_case(trimmed(header));
  std::erase_if(key, [](char c) { return std::string_view(" _-.#*:\n\r\t").contains(c); });
  return key;
}

std::string in_quotes(std::string_view text) {
  std::size_t length = std::min<std::size_t>(text.size(), 60);
  while (length < text.size() && continues_character(text[length])) ++length;
  std::string shown(text.substr(0, length));
  std::ranges::replace_if(shown, [](unsigned char c) { return c < ' '; }, ' ');
  return "'" + shown + (length < text.size() ? "...'" : "'");
}

std::string listed(std::span<std::string const> names, std::size_t most) {
  if (names.empty()) return "none";
  if (names.size() <= most) return join(names, ", ");
  return std::format("{} and {} more", join(names.first(most), ", "), names.size() - most);
}

std::string counted(std::size_t count, std::string_view noun) {
  char const* const plural = noun.ends_with('x') ? "es" : "s";
  return std::format("{} {}{}", readable(static_cast<double>(count)), noun, count == 1 ? "" : plural);
}

std::string readable(double value) {
  if (std::isnan(value) || std::abs(value) < 1000 || std::abs(value) >= 1e15) return std::format("{:.4g}", value);
  auto text = std::format("{:.0f}", value);
  for (auto end = std::ssize(text) - 3; end > (value < 0 ? 1 : 0); end -= 3) text.insert(end, ",");
  return text;
}

std::string suggestion(std::string_view word, std::span<std::string const> known) {
  std::string const* best = nullptr;
  std::size_t least = std::min<std::size_t>(3, word.size() / 2 + 1);
  for (auto const& candidate : known) {
    auto const typed = lower_case(word), meant = lower_case(candidate);
    auto distance = edit_distance(typed, meant);
    if (distance == 2 && std::ranges::is_permutation(typed, meant)) distance = 1;  // two letters swapped
    if (distance < least) {
      least = distance;
      best = &candidate;
    }
  }
  auto const extends = [&](std::string const& one) { return lower_case(one).starts_with(lower_case(word) + "_"); };
  if (best == nullptr && std::ranges::count_if(known, extends) == 1) best = &*std::ranges::find_if(known, extends);
  return best != nullptr ? " Did you mean " + in_quotes(*best) + "?" : "";
}

}  // namespace tripcast
