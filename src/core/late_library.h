#pragma once

#include <string>

namespace tripcast {

// Loads libNAME.so from beside the engine, and returns its one export, which is also called NAME.
void const* load_late_library(std::string const& name);

}  // namespace tripcast
