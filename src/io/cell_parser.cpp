#include "io/cell_parser.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "core/table.h"
#include "core/text.h"
#include "io/number_text.h"

namespace tripcast::io {

cell_parser::cell_parser(raw_table const& table, std::size_t first_row, std::vector<std::size_t> number_columns,
                         read_options const& options)
    : table_(table),
      first_row_(first_row),
      number_columns_(std::move(number_columns)),
      date_format_(options.date_format),
      decimal_mark_(options.decimal_mark) {}

template <typename Evidence>
Evidence cell_parser::gather(std::vector<std::size_t> const& columns) const {
  Evidence evidence;
  for (auto rows = table_.select(columns, first_row_); !evidence.is_certain() && rows->next();) {
    for (std::size_t i = 0; i < columns.size(); ++i) {
      auto const cells = rows->column(i);
      for (std::size_t row = 0; row < rows->size(); ++row) evidence.add(trimmed(cells.text(row)));
    }
  }
  return evidence;
}

void cell_parser::settle_decimal_mark(std::string_view example) {
  // Where commas part the fields, a point in a number is a decimal point.
  bool const is_usual = table_.separator() == ',' && !example.contains(',');
  auto const mark = is_usual ? '.' : gather<decimal_evidence>(number_columns_).mark();
  if (!mark) {
    throw input_error(table_.name(), "the numbers leave open whether " + in_quotes(example) + " has a decimal mark",
                      "Say which mark is used with --decimal point or --decimal comma.");
  }
  decimal_mark_ = *mark;
  if (decimal_mark_ == ',') notes_.emplace_back("numbers have a decimal comma");
}

double cell_parser::number(std::string_view cell) {
  if (decimal_mark_ == 0 && std::ranges::any_of(cell, [](char c) { return c == '.' || c == ','; })) {
    if (!parse_number(cell, '.') && !parse_number(cell, ',')) return no_number;
    settle_decimal_mark(cell);
  }
  if (double const value = decimal_mark_ == ',' ? no_number : plain_number(cell); !std::isnan(value)) return value;
  if (auto const value = parse_number(cell, decimal_mark_ == ',' ? ',' : '.')) return *value;
  if (parse_number(cell, decimal_mark_ == ',' ? '.' : ',')) {
    throw input_error(table_.name(), in_quotes(cell) + " has another decimal mark than the file's other numbers",
                      "Write all numbers one way.");
  }
  return no_number;
}

void cell_parser::settle_date_order(std::string_view example, std::size_t column) {
  auto const evidence = gather<date_evidence>({column});
  if (!evidence.order()) {
    throw input_error(table_.name(),
                      evidence.is_contradictory()
                          ? "some dates have the day first and others the month"
                          : "no date shows whether " + in_quotes(example) + " has the day or the month first",
                      "Say which with --date-format %d/%m/%Y or --date-format %m/%d/%Y.");
  }
  order_ = *evidence.order();
  constexpr std::array parts{"", "day", "month", "year"};
  notes_.push_back(std::string("dates have the ") + parts.at(static_cast<std::size_t>(order_)) + " first");
}

std::optional<moment> cell_parser::time(std::string_view cell, std::size_t column) {
  if (!date_format_.empty()) {
    if (auto const found = parse_time(cell, date_format_)) return found;
    return is_digits(cell) ? std::nullopt : parse_time(cell);  // another table of the command may be in ISO form
  }
  if (auto const found = parse_time(cell, order_)) return found;
  if (auto const twin = with_plain_digits(cell); twin != cell) return time(twin, column);
  if (std::ranges::none_of(std::array{date_order::day_first, date_order::month_first, date_order::year_first},
                           [&](date_order order) { return parse_time(cell, order).has_value(); })) {
    return std::nullopt;
  }
  if (order_ != date_order::unknown) {
    throw input_error(table_.name(), in_quotes(cell) + " has day and month in another order than the earlier dates",
                      "Write all dates one way.");
  }
  settle_date_order(cell, column);
  return parse_time(cell, order_);
}

}  // namespace tripcast::io
