#pragma once

#include <optional>
#include <string_view>

namespace tripcast::io {

// Empty, or one of the usual words for a missing value.
bool is_blank(std::string_view cell);

// A number as programs write it, with a decimal point and no grouping; NaN for any other text.
double plain_number(std::string_view cell);

// The number in a cell, if `decimal_mark` ('.' or ',') is the mark. The other one, spaces and apostrophes may
// group thousands.
std::optional<double> parse_number(std::string_view cell, char decimal_mark);

// 1 for true or yes, 0 for false or no.
std::optional<double> parse_truth(std::string_view cell);

// What a column's cells show about its decimal mark.
class decimal_evidence {
 public:
  void add(std::string_view cell);
  // A cell that only a point, or only a comma, explains has been seen.
  bool is_certain() const { return only_point_ != only_comma_; }
  // Nothing if the cells leave it open, as 1,234 alone does.
  std::optional<char> mark() const;

 private:
  bool only_point_ = false, only_comma_ = false;
  char open_mark_ = 0;
  int open_cells_ = 0, small_whole_cells_ = 0, large_whole_cells_ = 0;
};

}  // namespace tripcast::io
