#pragma once

#include "metro/model.h"
#include "report/page.h"

namespace tripcast::commands {

// Forecasts of entries against what happened. `forecasts` is [slot][station] from `first` on; the first days are shown.
void add_entries_picker(report::page& page, metro::observed const& known, std::int64_t first,
                        std::span<metro::entries_forecast const> forecasts, std::string const& caption);

}  // namespace tripcast::commands
