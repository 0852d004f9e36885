#include <algorithm>
#include <format>
#include <numeric>
#include <set>

#include "core/error.h"
#include "core/text.h"
#include "io/column_decoder.h"
#include "io/csv_text.h"
#include "io/matrix_file.h"
#include "io/number_text.h"

namespace tripcast::io {
namespace {

bool is_margin(std::string_view label) {
  static std::set<std::string> const words{"total", "totals", "sum", "all", "grandtotal", "rowtotal", "columntotal"};
  return words.contains(header_key(label));
}

// The row whose cells, from the second on, come again down the first column.
std::optional<std::size_t> find_label_row(raw_table const& table) {
  if (!table.is_text())
    return table.width() > 1 && header_key(table.head()[0][0]) == "origin/destination" ? std::optional(0)
                                                                                       : std::nullopt;
  auto const& head = table.head();
  for (std::size_t row = 0; row < std::min<std::size_t>(head.size(), 100); ++row) {
    std::set<std::string_view> labels;
    for (auto const& cell : std::span(head[row]).subspan(1)) labels.insert(id_in_csv(cell));
    labels.erase("");
    std::set<std::string_view> below;
    std::size_t rows = 0;
    for (auto const& cells : std::span(head).subspan(row + 1)) {
      if (std::ranges::all_of(std::span(cells).subspan(1), &std::string::empty)) continue;
      ++rows;
      if (labels.contains(id_in_csv(cells[0]))) below.insert(id_in_csv(cells[0]));
    }
    if (2 * below.size() > rows && (rows >= 350 || 2 * below.size() > labels.size())) return row;
  }
  return std::nullopt;
}

}  // namespace

std::optional<loaded_matrix> read_square_table(raw_table const& table, session& reading) {
  auto const label_row = find_label_row(table);
  if (!label_row) return std::nullopt;
  loaded_matrix loaded{{}, {table.name()}};
  auto& [matrix, log] = loaded;
  std::vector<std::size_t> columns;
  for (std::size_t column = 1; column < table.width(); ++column) {
    auto const label = id_in_csv(table.head()[*label_row][column]);
    if (label.empty() || is_margin(label)) continue;
    if (matrix.zones.add(label) != columns.size()) {
      throw input_error(table.name(), "two columns are headed " + in_quotes(label), "Merge them, or rename one.");
    }
    columns.push_back(column);
  }
  std::size_t const first_row = table.is_text() ? *label_row + 1 : 0, width = columns.size();
  cell_parser parser(table, first_row, columns, reading.options);
  auto const label_role = origin_role(matrix.zones), value_role = trips_role();
  columns.push_back(0);
  for (auto rows = table.select(columns, first_row); rows->next();) {
    std::vector<double> trips(width * rows->size());
    std::vector<cell_state> states(trips.size());
    for (std::size_t to = 0; to < width; ++to) {
      column_decoder(value_role, table, columns[to], parser, reading.options)
          .decode_numbers(rows->column(to), {&trips[to * rows->size()], rows->size()},
                          {&states[to * rows->size()], rows->size()});
    }
    column_decoder const labels(label_role, table, 0, parser, reading.options);
    for (std::size_t row = 0; row < rows->size(); ++row) {
      std::string const label(id_in_csv(labels.shown(rows->column(width), row)));
      for (std::size_t to = 0; to < width && !is_margin(label); ++to) {
        auto const at = to * rows->size() + row;
        if (states[at] == cell_state::blank) continue;
        auto const place = [&] {
          return std::format("{}, from {} to {}", table.name(), in_quotes(label), in_quotes(matrix.zones[to]));
        };
        if (states[at] == cell_state::unreadable || label.empty()) {
          throw input_error(place(), label.empty() ? "the row has no zone" : "the cell is not a number",
                            "Correct it, or remove the row.");
        }
        require_valid_trips(trips[at], place);
        auto const from = matrix.zones.add(label);
        if (trips[at] > 0) matrix.cells.push_back({from, static_cast<id_index>(to), 0, trips[at]});
        ++log.rows;
      }
    }
  }
  log.notes = parser.notes();
  log.notes.emplace_back("a square table, with origins down the side");
  return loaded;
}

table_stream square_table(matrix_rows const& matrix) {
  table columns{text_column("origin/destination", matrix.zones.names())};
  for (auto const& zone : matrix.zones.names()) columns.push_back({zone, column_type::number});
  return {std::move(columns), matrix.zones.size(), [add_cells = matrix.add_cells](table& batch, std::size_t origin) {
            std::vector<trip_matrix::cell> cells;
            add_cells(static_cast<id_index>(origin), cells);
            batch[0].add_id(static_cast<id_index>(origin));
            for (auto& values : std::span(batch).subspan(1)) values.numbers.push_back(0);
            for (auto const& cell : cells) batch[cell.destination + 1].numbers.back() = cell.trips;
          }};
}

}  // namespace tripcast::io
