#pragma once

#include "core/count_series.h"
#include "io/table_reader.h"

namespace tripcast::io {

struct count_reading {
  bool marks_ends = false;
  // What several files hold if none has a column of sensors. Left open, it shows in whether their times overlap.
  enum class lone_series { open, one_sensor, own_sensors } files = lone_series::open;
};

// Count files in any of their publishers' layouts, as one settled set of series.
template <typename Value>
count_series<Value> read_counts(table_source const& source, count_reading const& how, session& reading);

}  // namespace tripcast::io
