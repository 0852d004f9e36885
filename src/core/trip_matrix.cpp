#include "core/trip_matrix.h"

#include <algorithm>
#include <tuple>

namespace tripcast {

double trip_matrix::total() const {
  double sum = 0;
  for (auto const& one : cells) sum += one.trips;
  return sum;
}

std::size_t trip_matrix::tidy() {
  auto const place = [](cell const& one) { return std::tuple(one.origin, one.destination, one.hour); };
  // Repeats are added in order of size, so that the sum does not depend on the order of the rows.
  auto const before = [&](cell const& a, cell const& b) {
    return place(a) != place(b) ? place(a) < place(b) : a.trips < b.trips;
  };
  std::erase_if(cells, [](cell const& one) { return one.trips == 0; });
  if (!std::ranges::is_sorted(cells, before)) std::ranges::sort(cells, before);
  std::size_t kept = 0;
  for (auto const& one : cells) {
    if (kept > 0 && place(cells[kept - 1]) == place(one)) {
      cells[kept - 1].trips += one.trips;
    } else {
      cells[kept++] = one;
    }
  }
  std::size_t const repeats = cells.size() - kept;
  cells.resize(kept);
  return repeats;
}

std::size_t trip_matrix::renumber(id_pool new_zones, std::span<id_index const> new_index) {
  zones = std::move(new_zones);
  for (auto& one : cells) {
    one.origin = new_index[one.origin];
    one.destination = new_index[one.destination];
  }
  return std::erase_if(cells, [](cell const& one) { return one.origin == no_id || one.destination == no_id; });
}

std::size_t trip_matrix::sort_zones() {
  auto sorted = zones;
  auto const new_index = sorted.sort();
  renumber(std::move(sorted), new_index);
  return tidy();
}

void trip_matrix::make_static() {
  for (auto& one : cells) one.hour = 0;
  is_hourly = false;
  tidy();
}

table matrix_columns(id_pool const& zones, bool is_hourly) {
  table columns{text_column("origin", zones.names()), text_column("destination", zones.names())};
  if (is_hourly) columns.push_back({"hour", column_type::integer});
  columns.push_back({"trips", column_type::number});
  return columns;
}

void add_row(table& columns, trip_matrix::cell const& cell) {
  columns[0].add_id(cell.origin);
  columns[1].add_id(cell.destination);
  if (columns.size() == 4) columns[2].integers.push_back(cell.hour);
  columns.back().numbers.push_back(cell.trips);
}

matrix_rows rows_of(std::shared_ptr<trip_matrix const> matrix) {
  matrix_rows rows{matrix->zones, matrix->is_hourly};
  rows.add_cells = [matrix = std::move(matrix)](id_index origin, std::vector<trip_matrix::cell>& cells) {
    auto const row = std::ranges::equal_range(matrix->cells, origin, {}, &trip_matrix::cell::origin);
    cells.insert(cells.end(), row.begin(), row.end());
  };
  return rows;
}

table_stream long_table(matrix_rows const& matrix) {
  return {matrix_columns(matrix.zones, matrix.is_hourly), matrix.zones.size(),
          [add_cells = matrix.add_cells](table& batch, std::size_t origin) {
            std::vector<trip_matrix::cell> cells;
            add_cells(static_cast<id_index>(origin), cells);
            for (auto const& cell : cells) add_row(batch, cell);
          }};
}

}  // namespace tripcast
