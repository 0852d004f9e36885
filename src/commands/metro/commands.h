#pragma once

#include "commands/command.h"

namespace tripcast::commands {

command metro_chain();
command metro_stations();
command metro_what_if();
command metro_fit();
command metro_predict();
command metro_evaluate();

}  // namespace tripcast::commands
