#pragma once

// How the columns of a count file are worked out: first the header, then the times, then the sensors and the counts.

#include <optional>
#include <string>
#include <vector>

#include "core/ids.h"
#include "io/counts/slot_labels.h"
#include "io/session.h"
#include "io/time_text.h"

namespace tripcast::io {

struct count_header {
  text_row names;  // "column 3" where there is none
  bool is_present = false;
  std::size_t first_row = 0;
  std::optional<slot_run> slots;  // that run across it
  std::vector<epoch_day> title_dates;
};
count_header find_count_header(raw_table const& table, session& reading);

// A cell that might be a date, whatever the order of day and month. A number must have the digits of one.
std::optional<moment> date_like(std::string_view cell, read_options const& options);

// A column's first cells, as indices into its distinct texts.
struct column_sample {
  id_pool texts;
  std::vector<id_index> cells;  // no_id where blank
  std::vector<double> numbers;  // by text; NaN if it is no number
  std::size_t filled = 0;

  // Whether nine filled cells in ten have a text that fits, which leaves room for footers.
  bool mostly(auto const& fits) const {
    std::vector<char> by_text(texts.size());
    for (id_index i = 0; i < texts.size(); ++i) by_text[i] = fits(i);
    std::size_t fitting = 0;
    for (auto const cell : cells) fitting += cell != no_id && by_text[cell] != 0 ? 1 : 0;
    return fitting > 0 && (10 * fitting >= 9 * filled || (fitting + 3 >= filled && 2 * fitting > filled));
  }
  bool is_numeric() const;
  // Whether its numbers are whole and within these bounds.
  bool is_within(int least, int most) const;
};
std::vector<column_sample> sample_columns(raw_table const& table, std::size_t first_row, std::size_t most_cells,
                                          session& reading);

// A count's time is the sum of its row's date, its row's time of day and its column's offset.
struct count_layout {
  count_header header;
  std::optional<std::size_t> date, clock, minute;
  std::vector<std::size_t> date_parts;  // year, month, day
  epoch_seconds title_date = 0;
  slot_style clock_style;
  bool marks_ends = false;

  struct count_column {
    std::size_t column;
    epoch_seconds offset = 0;
  };
  std::vector<std::size_t> sensors;
  std::vector<count_column> counts;
  bool has_times_across = false;  // so all the columns of counts are one series
  std::vector<std::string> notes;

  std::string quoted(std::vector<std::size_t> const& columns) const;
};

// A file's sample, and what is known of it so far.
struct layout_search {
  raw_table const& table;
  session& reading;
  count_layout layout;
  std::vector<column_sample> columns;
  std::vector<epoch_seconds> times;  // by row; day and month may be swapped, and no_integer marks a footer
  std::vector<bool> is_taken;        // by column
};
void find_time_columns(layout_search& search);
void find_series_columns(layout_search& search);

count_layout find_count_layout(raw_table const& table, session& reading);

}  // namespace tripcast::io
