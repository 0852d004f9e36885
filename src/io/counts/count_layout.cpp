#include "io/counts/count_layout.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/table.h"
#include "core/text.h"
#include "io/column_decoder.h"
#include "io/number_text.h"

namespace tripcast::io {

std::optional<moment> date_like(std::string_view cell, read_options const& options) {
  if (auto const found = options.date_format.empty() ? std::nullopt : parse_time(cell, options.date_format))
    return found;
  if (parse_number(cell, '.') || parse_number(cell, ',')) {
    auto const found = is_digits(cell) && cell.size() >= 8 ? parse_time(cell) : std::nullopt;
    return found && found->seconds % 30 == 0 ? found : std::nullopt;
  }
  for (auto const order : {date_order::day_first, date_order::month_first, date_order::year_first}) {
    if (auto const found = parse_time(cell, order)) return found;
  }
  return std::nullopt;
}

bool column_sample::is_numeric() const {
  std::size_t numeric = 0;
  for (auto const cell : cells) numeric += cell != no_id && !std::isnan(numbers[cell]) ? 1 : 0;
  return 2 * numeric > filled;
}

bool column_sample::is_within(int least, int most) const {
  return mostly(
      [&](id_index i) { return numbers[i] >= least && numbers[i] <= most && numbers[i] == std::floor(numbers[i]); });
}

std::vector<column_sample> sample_columns(raw_table const& table, std::size_t first_row, std::size_t most_cells,
                                          session& reading) {
  std::vector<std::size_t> all(table.width());
  std::vector<column_sample> columns(all.size());
  for (std::size_t i = 0; i < all.size(); ++i) all[i] = i;
  cell_parser parser(table, first_row, {}, reading.options);
  role const any{"cell", value_kind::id};
  for (auto rows = table.select(all, first_row); columns[0].cells.size() * all.size() < most_cells && rows->next();) {
    reading.context.check_stop();
    for (auto const i : all) {
      column_decoder const decoder(any, table, i, parser, reading.options);
      auto const cells = rows->column(i);
      for (std::size_t row = 0; row < rows->size(); ++row) {
        auto const text = decoder.shown(cells, row);
        columns[i].cells.push_back(is_blank(text) ? no_id : columns[i].texts.add(text));
      }
    }
  }
  for (auto& column : columns) {
    column.filled = column.cells.size() - std::ranges::count(column.cells, no_id);
    for (auto const& text : column.texts.names()) {
      // "1,234" and "1.234" are taken for whole numbers here: they matter only as a sign of counts.
      auto const by_point = parse_number(text, '.'), by_comma = parse_number(text, ',');
      column.numbers.push_back(by_point && by_comma ? std::max(*by_point, *by_comma)
                                                    : by_point.value_or(by_comma.value_or(no_number)));
    }
  }
  return columns;
}

std::string count_layout::quoted(std::vector<std::size_t> const& columns) const {
  std::vector<std::string> shown;
  shown.reserve(columns.size());
  for (auto const column : columns) shown.push_back(in_quotes(header.names[column]));
  return listed(shown, 6);
}

count_layout find_count_layout(raw_table const& table, session& reading) {
  layout_search search{table, reading, {find_count_header(table, reading)}};
  auto const& names = search.layout.header.names;
  auto const has = [&](char const* name) { return std::ranges::count(names, name, header_key) == 1; };
  bool const is_tidy = has("time") && has("sensor") && has("count") && !has("date");
  search.columns = sample_columns(table, search.layout.header.first_row, is_tidy ? 100'000 : 20'000'000, reading);
  search.is_taken.resize(table.width());
  find_time_columns(search);
  find_series_columns(search);
  return std::move(search.layout);
}

}  // namespace tripcast::io
