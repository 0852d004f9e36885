#include "io/column_decoder.h"

#include <cmath>
#include <format>

#include "core/error.h"
#include "core/table.h"
#include "core/text.h"
#include "io/csv_text.h"
#include "io/number_text.h"

namespace tripcast::io {
namespace {

// As in 1.23E+15.
bool is_exponent_form(std::string_view id) {
  return id.size() >= 5 && id[id.size() - 3] == '+' && lower_case(id.substr(id.size() - 4, 1)) == "e" &&
         parse_number(id, id[1] == ',' ? ',' : '.');
}

// The whole number that is spelt just so, or -1. Such an id needs no hashing.
std::int64_t spelt_number(std::string_view id) {
  if (id.empty() || id.size() > 18 || (id[0] == '0' && id.size() > 1)) return -1;
  std::int64_t number = 0;
  for (char const c : id) {
    if (!is_digit(c)) return -1;
    number = 10 * number + (c - '0');
  }
  return number;
}

// May answer no for the last, short batch.
bool has_no_null(column_view cells, std::size_t rows) {
  if (cells.validity == nullptr) return true;
  return rows % 64 == 0 &&
         std::ranges::all_of(std::span(cells.validity, rows / 64), [](std::uint64_t bits) { return ~bits == 0; });
}

epoch_seconds whole_seconds(std::int64_t microseconds) {
  return microseconds / 1'000'000 - (microseconds % 1'000'000 < 0 ? 1 : 0);
}

}  // namespace

column_decoder::column_decoder(role const& wanted, raw_table const& table, std::size_t column, cell_parser& parser,
                               read_options const& options)
    : role_(wanted), table_(table), column_(column), storage_(table.storage_of(column)), parser_(parser) {
  if (wanted.kind == value_kind::local_time && !options.timezone.empty()) clock_.emplace(options.timezone);
}

bool column_decoder::is_blank_at(column_view cells, std::size_t row) const {
  if (cells.is_null(row)) return true;
  if (storage_ == storage::real) return std::isnan(cells.real(row));
  if (storage_ != storage::text) return false;
  auto const text = trimmed(cells.text(row));
  return role_.pool != nullptr ? text.empty() : is_blank(text);  // NA is a fair id
}

std::string column_decoder::shown(column_view cells, std::size_t row) const {
  if (cells.is_null(row)) return "";
  switch (storage_) {
    case storage::text: return std::string(trimmed(cells.text(row)));
    case storage::integer: return std::to_string(cells.integer(row));
    case storage::real: {
      double const value = cells.real(row);
      return value == std::floor(value) ? std::format("{:.0f}", value) : std::format("{}", value);
    }
    case storage::date: return date_text(day_of(whole_seconds(cells.integer(row))));
    default: return time_text(whole_seconds(cells.integer(row)));
  }
}

void column_decoder::decode_numbers(column_view cells, std::span<double> values, std::span<cell_state> states) {
  bool const is_hour = role_.kind == value_kind::hour;
  if (storage_ == storage::integer && !is_hour && has_no_null(cells, values.size())) {
    for (std::size_t row = 0; row < values.size(); ++row) values[row] = static_cast<double>(cells.integer(row));
    std::ranges::fill(states, cell_state::fine);
    return;
  }
  for (std::size_t row = 0; row < values.size(); ++row) {
    double value = no_number;
    if (cells.is_null(row)) {
    } else if (storage_ == storage::real) {
      value = cells.real(row);
    } else if (storage_ == storage::integer) {
      value = static_cast<double>(cells.integer(row));
    } else if (storage_ == storage::text) {
      auto const text = trimmed(cells.text(row));
      value = is_hour ? std::optional<double>(parse_hour(text)).value_or(no_number) : parser_.number(text);
      if (std::isnan(value) && role_.kind == value_kind::truth) value = parse_truth(text).value_or(no_number);
    }
    bool const is_fine = is_hour ? value >= 0 && value <= 24 && value == std::floor(value) : std::isfinite(value);
    values[row] = is_fine ? value : no_number;
    states[row] = is_fine ? cell_state::fine : is_blank_at(cells, row) ? cell_state::blank : cell_state::unreadable;
  }
}

std::optional<moment> column_decoder::moment_in(column_view cells, std::size_t row) {
  if (cells.is_null(row)) return std::nullopt;
  if (storage_ == storage::integer) return time_from_number(static_cast<double>(cells.integer(row)));
  if (storage_ == storage::real) return time_from_number(cells.real(row));
  if (storage_ != storage::text) {
    constexpr epoch_seconds year_1800 = -5'364'662'400, year_2300 = 10'413'792'000;
    auto const seconds = whole_seconds(cells.integer(row));
    if (seconds < year_1800 || seconds >= year_2300) return std::nullopt;
    return moment{seconds, storage_ == storage::instant};
  }
  if (auto const text = cells.text(row); text != last_text_) {
    last_moment_ = parser_.time(trimmed(text), column_);
    last_text_ = text;
  }
  return last_moment_;
}

void column_decoder::decode_times(column_view cells, std::span<epoch_seconds> values, std::span<cell_state> states,
                                  column_decoder* dates, column_view date_cells) {
  bool const are_numbers =
      dates == nullptr && storage_ != storage::text && storage_ != storage::real && has_no_null(cells, values.size());
  for (std::size_t row = 0; row < values.size(); ++row) {
    if (are_numbers && row > 0 && cells.integer(row) == cells.integer(row - 1)) {  // tables often go slot by slot
      values[row] = values[row - 1], states[row] = states[row - 1];
      continue;
    }
    auto found = dates != nullptr ? dates->moment_in(date_cells, row) : moment_in(cells, row);
    if (found && dates != nullptr) {
      auto const clock = parse_clock(trimmed(cells.text(row)));
      found = clock ? std::optional(moment{midnight_of(day_of(found->seconds)) + *clock, false}) : std::nullopt;
    }
    if (!found) {
      values[row] = no_integer;
      states[row] = is_blank_at(cells, row) ? cell_state::blank : cell_state::unreadable;
      continue;
    }
    if (found->is_instant && role_.kind == value_kind::local_time) {
      if (!clock_) {
        throw input_error(table_.name(), in_quotes(shown(cells, row)) + " is an instant, and its local hour matters",
                          "Give the city's time zone, as in --timezone Europe/Berlin.");
      }
      found = moment{clock_->to_local(found->seconds), false};
    }
    (found->is_instant ? saw_instants_ : saw_clock_times_) = true;
    values[row] = found->seconds;
    states[row] = cell_state::fine;
  }
}

void column_decoder::check_ids(column_view cells, std::span<cell_state> states) const {
  if (storage_ == storage::integer && has_no_null(cells, states.size())) {
    std::ranges::fill(states, cell_state::fine);
    return;
  }
  for (std::size_t row = 0; row < states.size(); ++row) {
    states[row] = is_blank_at(cells, row) ? cell_state::blank : cell_state::fine;
  }
}

id_index column_decoder::add_text(std::string_view text) {
  if (auto const end = text.find('\n');
      table_.is_text() && end != std::string_view::npos && text.substr(end).contains(table_.separator())) {
    throw input_error(table_.name(), "a quote that opens at " + in_quotes(text) + " takes in the rows below it",
                      "Close the quote, or remove it.");
  }
  text = table_.is_text() ? id_in_csv(text) : id_in(text);
  if (is_exponent_form(text)) {
    throw input_error(table_.name(),
                      "the id " + in_quotes(text) +
                          " is a number that a spreadsheet has cut short, so different ids may have become one",
                      "Export the file again, with that column as text.");
  }
  auto const space = text.find("\u00A0");  // it looks like any other
  return space == std::string_view::npos ? role_.pool->add(text) : add_text(std::string(text).replace(space, 2, " "));
}

void column_decoder::decode_serials(column_view cells, std::span<std::size_t const> rows,
                                    std::vector<std::int64_t>& serials) {
  serials.resize(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (is_blank_at(cells, rows[i])) {
      serials[i] = no_integer;
    } else if (storage_ == storage::integer && cells.integer(rows[i]) >= 0) {
      serials[i] = cells.integer(rows[i]);
    } else {
      auto const text = shown(cells, rows[i]);
      auto const number = spelt_number(id_in(text));
      serials[i] = number >= 0 ? number : -1 - std::int64_t{add_text(text)};
    }
  }
}

void column_decoder::decode_ids(column_view cells, std::span<std::size_t const> rows, std::vector<id_index>& ids) {
  ids.resize(rows.size());
  constexpr std::size_t most_followed_ids = 1 << 20;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    auto const row = rows[i];
    if (role_.may_be_blank && is_blank_at(cells, row)) {
      ids[i] = no_id;
    } else if (storage_ == storage::integer) {
      ids[i] = role_.pool->add_number(cells.integer(row));
    } else if (storage_ != storage::text) {
      ids[i] = role_.pool->add(shown(cells, row));
    } else if (auto const number = spelt_number(cells.text(row)); number >= 0 && number < id_pool::small_numbers) {
      ids[i] = role_.pool->add_number(number);
    } else if (auto const text = cells.text(row);
               last_id_ < followers_.size() && text == (*role_.pool)[followers_[last_id_]]) {
      ids[i] = last_id_ = followers_[last_id_];
    } else {
      ids[i] = add_text(text);
      if (role_.pool->size() <= most_followed_ids) followers_.resize(role_.pool->size());
      if (last_id_ < followers_.size()) followers_[last_id_] = ids[i];
      last_id_ = ids[i];
    }
  }
}

}  // namespace tripcast::io
