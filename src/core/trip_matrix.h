#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "core/ids.h"
#include "core/table.h"

namespace tripcast {

// Trips between zones, by hour or for one period. Cells that are not listed are zero.
struct trip_matrix {
  struct cell {
    id_index origin, destination;
    int hour;  // 0 when the matrix is static
    double trips;
  };

  id_pool zones;
  bool is_hourly = false;
  std::vector<cell> cells;  // after `tidy`: in order, each once, none zero

  int hours() const { return is_hourly ? 24 : 1; }
  double total() const;

  // Sorts the cells, adds up repeated ones and removes zeros. Returns how many were repeats.
  std::size_t tidy();
  // Moves each zone to `new_index` in `new_zones`, and returns how many cells were lost because an end had no place.
  std::size_t renumber(id_pool new_zones, std::span<id_index const> new_index);
  // Puts the zones in canonical order, then tidies.
  std::size_t sort_zones();
  // Adds up the hours.
  void make_static();
};

// The columns origin, destination, [hour,] trips.
table matrix_columns(id_pool const& zones, bool is_hourly);
void add_row(table& columns, trip_matrix::cell const& cell);

// A matrix that is produced an origin at a time, so that an estimate of every cell is never listed in memory.
struct matrix_rows {
  id_pool zones;
  bool is_hourly = false;
  std::function<void(id_index origin, std::vector<trip_matrix::cell>& cells)> add_cells;
};

matrix_rows rows_of(std::shared_ptr<trip_matrix const> matrix);
table_stream long_table(matrix_rows const& matrix);

}  // namespace tripcast
