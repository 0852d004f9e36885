#pragma once

#include <nlohmann/json.hpp>

namespace tripcast {

using json = nlohmann::ordered_json;

// File names need not be UTF-8, so bad bytes are replaced rather than refused.
inline std::string to_text(json const& value) { return value.dump(-1, ' ', false, json::error_handler_t::replace); }

// Leaves out what is nested past any real use, since copying that would overflow the stack.
inline json parse_shallow(std::string_view text) {
  return json::parse(text, [](int depth, json::parse_event_t, json&) { return depth < 64; });
}

}  // namespace tripcast
