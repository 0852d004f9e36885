#pragma once

#include <string>

#include "commands/command.h"

namespace tripcast::cli {

// The commands of one tool, or of all if `tool` names none.
std::string overview(std::string const& tool);
std::string help_for(commands::command const& chosen);
// docs/commands.md
std::string reference_page();

}  // namespace tripcast::cli
