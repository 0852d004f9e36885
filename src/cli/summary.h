#pragma once

#include <string>

#include "core/json.h"

namespace tripcast::cli {

// A command's summary as a sentence and short tables.
std::string for_people(json const& summary);

// Without control characters, with which a file's text could drive the terminal.
std::string printable(std::string text);

}  // namespace tripcast::cli
