#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "io/raw_table.h"

namespace tripcast::io {

// A label for part of a day, such as "7", "0715", "7:15 pm", "kl.07-08", "11:00-12:00PM" or "V28".
struct slot_label {
  std::optional<int> number;   // if it has just one, which may be an hour, a clock time or a slot's number
  std::optional<int> seconds;  // from midnight, if it is plainly a clock time or the start of a range
  bool is_range = false, has_meridiem = false;
};
slot_label parse_slot_label(std::string_view text);

// How the labels of one column or one header are to be read.
struct slot_style {
  enum class numbers { hours, clock_digits, slots } unit = numbers::hours;
  int slot_seconds = 0;  // of numbered slots
  bool marks_ends = false;

  std::optional<int> seconds_of(slot_label const& label) const;
};
// Nothing if the labels cannot all be parts of a day.
std::optional<slot_style> style_of(std::vector<slot_label> const& labels);

// The columns of a header that run through a day in equal steps.
struct slot_run {
  std::vector<std::size_t> columns;
  int first_seconds = 0, step_seconds = 0;
  bool marks_ends = false;
  bool is_plain = false;     // clock times; else numbers, which might as well be those of sensors
  bool is_repeated = false;  // the header has another such run
};
std::optional<slot_run> find_slot_run(text_row const& header);

}  // namespace tripcast::io
