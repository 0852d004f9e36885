#pragma once

#include "core/json.h"

namespace tripcast::commands {

// Every command with its options, from which the Python functions are written.
json declarations();

}  // namespace tripcast::commands
