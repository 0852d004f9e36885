#pragma once

#include "commands/command.h"

namespace tripcast::commands {

command od_trips();
command od_matrix();
command od_fit();
command od_predict();
command od_evaluate();
command od_compare();
command od_convert();

}  // namespace tripcast::commands
