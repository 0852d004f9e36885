#include <algorithm>
#include <format>
#include <regex>

#include "core/error.h"
#include "core/text.h"
#include "io/counts/count_layout.h"
#include "io/number_text.h"

namespace tripcast::io {
namespace {

constexpr std::size_t most_title_rows = 100;

bool is_number(std::string const& cell) { return parse_number(cell, '.') || parse_number(cell, ','); }
std::size_t filled(text_row const& row) { return row.size() - std::ranges::count(row, std::string()); }

// 'n' for a number, 'd' for a date, 'c' for a clock time or range, 't' for other text and ' ' for nothing.
std::string kinds_in(text_row const& row, read_options const& options) {
  std::string kinds;
  for (auto const& cell : row) {
    kinds += is_blank(cell)                   ? ' '
             : is_number(cell)                ? 'n'
             : date_like(cell, options)       ? 'd'
             : parse_slot_label(cell).seconds ? 'c'
                                              : 't';
  }
  return kinds;
}

// The first row that has a number and agrees, column by column, with what most rows hold.
std::size_t first_data_row(std::vector<text_row> const& head, read_options const& options) {
  std::vector<std::string> kinds;
  kinds.reserve(head.size());
  for (auto const& row : head) kinds.push_back(kinds_in(row, options));
  std::string usual(kinds[0].size(), ' ');
  for (std::size_t column = 0; column < usual.size(); ++column) {
    std::ptrdiff_t most = 0;
    for (char const kind : {'n', 'd', 'c', 't'}) {
      auto const count =
          std::ranges::count_if(kinds, [&](auto const& row) { return row[column] == kind && row.contains('n'); });
      if (count > most) most = count, usual[column] = kind;
    }
  }
  auto const is_data = [&](std::size_t row) {
    std::size_t agreeing = 0, differing = 0;
    bool lacks_time = false;
    for (std::size_t column = 0; column < usual.size(); ++column) {
      char const kind = kinds[row][column];
      bool const is_time = usual[column] == 'd' || usual[column] == 'c';
      lacks_time |= is_time && kind != usual[column] && (kind != ' ' || column == usual.find_first_of("dc"));
      if (kind != ' ' && usual[column] != 't') ++(kind == usual[column] ? agreeing : differing);
    }
    return !lacks_time && agreeing > differing &&
           (agreeing > 2 || kinds[row] == usual || usual.find_first_of("dc") != std::string::npos);
  };
  for (std::size_t row = 0; row < std::min(head.size(), most_title_rows); ++row) {
    bool const is_numbered_header =
        row + 1 < head.size() && find_slot_run(head[row]) && !find_slot_run(head[row + 1]) && !kinds[row].contains('d');
    if (!is_data(row) || is_numbered_header) continue;
    // Rows just above that have a time are data too, however dirty their counts.
    auto const time = usual.find_first_of("dc");
    while (row > 0 && time != std::string::npos && kinds[row - 1][time] == usual[time] && !find_slot_run(head[row - 1]))
      --row;
    return row;
  }
  return head.size();
}

// Where the lower row repeats itself, as "in, out, in, out" does, the upper one's names are spread over its gaps.
void join_upper_row(text_row& names, text_row const& upper) {
  id_pool distinct;
  for (auto const& name : names) distinct.add(name);
  bool const repeats = distinct.size() <= filled(names);
  id_pool upper_names;
  for (auto const& name : upper) upper_names.add(name);
  if (repeats && filled(upper) >= filled(names) && upper_names.size() > filled(upper)) {  // a row of units
    names = upper;
    return;
  }
  std::string above;
  for (std::size_t column = 0; column < names.size(); ++column) {
    if (!upper[column].empty()) above = upper[column];
    if (names[column].empty()) {
      names[column] = upper[column];
    } else if (repeats && !above.empty()) {
      names[column] = above + " " + names[column];
    }
  }
}

void add_dates_in(std::string text, read_options const& options, std::vector<epoch_day>& dates) {
  static std::regex const date(R"(\d{4}[-./]\d\d?[-./]\d\d?|\d\d?[-./]\d\d?[-./]\d{4}|\d\d? [A-Za-z]{3,9} \d{4})");
  text.resize(std::min<std::size_t>(text.size(), 500));
  std::ranges::replace(text, '_', '-');
  for (std::sregex_iterator match(text.begin(), text.end(), date), end; match != end; ++match) {
    auto const spelt = match->str();
    auto found = options.date_format.empty() ? parse_time(spelt) : parse_time(spelt, options.date_format);
    date_evidence evidence;
    evidence.add(spelt);
    if (!found && evidence.order()) found = parse_time(spelt, *evidence.order());
    if (found && std::ranges::count(dates, day_of(found->seconds)) == 0) dates.push_back(day_of(found->seconds));
  }
}

count_header header_of_text(raw_table const& table, read_options const& options) {
  auto const& head = table.head();
  count_header header{.names = text_row(table.width()), .first_row = first_data_row(head, options)};
  if (header.first_row == head.size()) {
    throw input_error(table.name(), "no row has both a time and a count", "Check that this is the right file.");
  }
  std::vector<std::size_t> above;  // nearest first
  for (std::size_t row = header.first_row; row-- > 0;) {
    if (filled(head[row]) > 0) above.push_back(row);
    for (auto const& cell : head[row]) add_dates_in(cell, options, header.title_dates);
  }
  if (above.empty() || 2 * filled(head[above[0]]) < filled(head[header.first_row]) + 1) return header;
  header.is_present = true;
  header.names = head[above[0]];
  header.slots = find_slot_run(header.names);
  if (above.size() > 1 && above[1] + 1 == above[0] && filled(head[above[1]]) >= 2) {
    auto const upper_slots = find_slot_run(head[above[1]]);
    if (upper_slots && (!header.slots || !header.slots->is_plain)) header.slots = upper_slots;
    join_upper_row(header.names, head[above[1]]);
  }
  return header;
}

}  // namespace

count_header find_count_header(raw_table const& table, session& reading) {
  auto header = table.is_text() ? header_of_text(table, reading.options)
                                : count_header{table.head()[0], true, 0, find_slot_run(table.head()[0])};
  for (std::size_t column = 0; column < header.names.size(); ++column) {
    if (header.names[column].empty()) header.names[column] = std::format("column {}", column + 1);
  }
  return header;
}

}  // namespace tripcast::io
