#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/raw_table.h"
#include "io/session.h"
#include "io/time_text.h"

namespace tripcast::io {

// Reads the numbers and times of one file's text cells. At the first cell that could be taken two ways
// (1,234 or 01/02/2024) it looks through the file for one that settles the matter, and refuses if there is none.
class cell_parser {
 public:
  cell_parser(raw_table const& table, std::size_t first_row, std::vector<std::size_t> number_columns,
              read_options const& options);

  // NaN if it is none.
  double number(std::string_view cell);
  std::optional<moment> time(std::string_view cell, std::size_t column);

  std::vector<std::string> const& notes() const { return notes_; }

 private:
  void settle_decimal_mark(std::string_view example);
  void settle_date_order(std::string_view example, std::size_t column);
  template <typename Evidence>
  Evidence gather(std::vector<std::size_t> const& columns) const;

  raw_table const& table_;
  std::size_t first_row_;
  std::vector<std::size_t> number_columns_;
  std::string date_format_;
  char decimal_mark_;
  date_order order_ = date_order::unknown;
  std::vector<std::string> notes_;
};

}  // namespace tripcast::io
