#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tripcast {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
bool is_digits(std::string_view text);

// Without surrounding white space, no-break spaces included.
std::string_view trimmed(std::string_view text);
std::string lower_case(std::string_view text);
std::vector<std::string> split(std::string_view text, char separator);
std::string join(std::span<std::string const> parts, std::string_view separator);

// With full-width, Arabic and Persian digits, and full-width letters, as their ASCII twins.
std::string with_plain_digits(std::string_view text);

// What two spellings of one header share: "Origin ID " and "origin_id" both give "originid".
std::string header_key(std::string_view header);

// A user's value for a message: quoted, cut if long, and without control characters.
std::string in_quotes(std::string_view text);
// "a, b, c and 4 more"
std::string listed(std::span<std::string const> names, std::size_t most = 12);
// "1 row", "12,345 rows"
std::string counted(std::size_t count, std::string_view noun);
// Four significant digits, or a whole number with thousands separators.
std::string readable(double value);

// " Did you mean 'x'?" if one of `known` is a slip of the finger away from `word`, else nothing.
std::string suggestion(std::string_view word, std::span<std::string const> known);

}  // namespace tripcast
