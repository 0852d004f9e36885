#pragma once

#include "commands/command.h"

namespace tripcast::commands {

command counts_tidy();
command counts_patterns();
command counts_fit();
command counts_predict();
command counts_evaluate();

}  // namespace tripcast::commands
