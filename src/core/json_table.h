#pragma once

#include "core/json.h"
#include "core/table.h"

namespace tripcast {

// A small table from objects that are keyed by the columns' names. Times are numbers; a missing key or null is blank.
table_stream table_of(json const& rows, table columns);

// A number column for each of the first row's keys, or a text column where its value is text.
table columns_like(json const& row);

}  // namespace tripcast
