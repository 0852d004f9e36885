#pragma once

#include "counts/history.h"

namespace tripcast::counts {

// Finds where each sensor steps up or down against the rest of the network for two weeks or more. Fills in the
// history's levels, and adds the large steps to its faults.
void find_level_shifts(history& past, calendar const& days, run_context const& context);

}  // namespace tripcast::counts
