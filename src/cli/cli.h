#pragma once

#include <iosfwd>
#include <string>
#include <vector>

#include "core/run_context.h"

namespace tripcast::cli {

// Runs one command line, without the program's name, and returns the exit status.
int run(std::vector<std::string> const& words, run_context& context, std::ostream& out, std::ostream& err);

}  // namespace tripcast::cli
