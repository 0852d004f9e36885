#pragma once

#include <string>
#include <string_view>

namespace tripcast::io {

// In quotes, if it needs them.
std::string csv_quoted(std::string_view text);

// Text that a spreadsheet would run as a formula gets an apostrophe in front, which `id_in` takes off again.
std::string csv_field(std::string_view text);

// The id that a cell spells: trimmed, and without the ".0" that a pass through floating point adds.
std::string_view id_in(std::string_view cell);
// The same for a cell of a text file.
std::string_view id_in_csv(std::string_view cell);

}  // namespace tripcast::io
