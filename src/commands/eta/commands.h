#pragma once

#include "commands/command.h"

namespace tripcast::commands {

command eta_arrivals();
command eta_fit();
command eta_predict();
command eta_evaluate();
command eta_serve();

}  // namespace tripcast::commands
