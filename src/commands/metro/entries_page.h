#pragma once

#include "metro/model.h"
#include "report/page.h"

namespace tripcast::commands {

// How many slots a page has room for.
constexpr std::int64_t most_slots_shown(std::size_t stations) { return static_cast<std::int64_t>(150'000 / stations); }

// Forecasts of entries against what happened. `forecasts` is [slot][station] from `first` on; the first slots are
// shown. `labels` is from `station_labels`.
void add_entries_picker(report::page& page, metro::observed const& known, std::span<std::string const> labels,
                        std::int64_t first, std::span<metro::entries_forecast const> forecasts,
                        std::string const& caption);

}  // namespace tripcast::commands
