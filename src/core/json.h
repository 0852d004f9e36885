#pragma once

#include <nlohmann/json.hpp>

namespace tripcast {

using json = nlohmann::ordered_json;

// File names need not be UTF-8, so bad bytes are replaced rather than refused.
inline std::string to_text(json const& value) { return value.dump(-1, ' ', false, json::error_handler_t::replace); }

}  // namespace tripcast
