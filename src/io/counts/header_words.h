#pragma once

#include <string_view>

namespace tripcast::io {

// What a header's words hint at, in the languages that count files are usually published in. A hint only chooses
// between columns whose contents fit.
enum class hint { date, hour, year, month, day, minute, end, sensor, direction, count, other_quantity };

bool hints_at(std::string_view header, hint meaning);

}  // namespace tripcast::io
