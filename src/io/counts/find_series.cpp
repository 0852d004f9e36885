#include <algorithm>
#include <cmath>
#include <format>
#include <utility>

#include "core/error.h"
#include "core/random.h"
#include "core/statistics.h"
#include "core/table.h"
#include "core/text.h"
#include "io/counts/count_layout.h"
#include "io/counts/header_words.h"
#include "io/roles.h"

namespace tripcast::io {
namespace {

using column_list = std::vector<std::size_t>;
using row_keys = std::vector<std::uint64_t>;  // a hash for each row that has a time

row_keys operator+(row_keys keys, row_keys const& more) {
  for (std::size_t i = 0; i < keys.size(); ++i) keys[i] = scramble(keys[i] + 1) ^ more[i];
  return keys;
}

std::size_t distinct(row_keys keys) {
  std::ranges::sort(keys);
  return std::ranges::unique(keys).begin() - keys.begin();
}

// Whether rows with the same key have the same value, but for a few such as those of a clock change.
bool settles(row_keys const& keys, row_keys const& values) {
  return distinct(keys + values) - distinct(keys) <= keys.size() / 20;
}
bool is_function_of(row_keys const& values, row_keys const& keys) { return distinct(keys + values) == distinct(keys); }

class series_search {
 public:
  explicit series_search(layout_search& search)
      : search_(search), layout_(search.layout), names_(layout_.header.names) {
    for (std::size_t row = 0; row < search.times.size(); ++row) {
      if (search.times[row] == no_integer) continue;
      rows_.push_back(row);
      times_.push_back(search.times[row]);
      days_.push_back(day_of(search.times[row]));
      clocks_.push_back(second_of_day(search.times[row]));
    }
    is_daily_ = distinct(clocks_) <= 1;
  }

  void run() {
    layout_.sensors = named_columns(names_, "sensor", search_.reading);
    auto counts = named_columns(names_, "count", search_.reading);
    if (counts.empty()) counts = free_columns([&](std::size_t i) { return header_key(names_[i]) == "count"; });
    if (layout_.sensors.empty())
      layout_.sensors = free_columns([&](std::size_t i) { return header_key(names_[i]) == "sensor"; });
    if (layout_.has_times_across) {
      counts.clear();
      for (auto const& one : layout_.counts) counts.push_back(one.column);
    }
    take(counts);
    take(layout_.sensors);
    if (layout_.sensors.empty()) find_sensor(counts.empty() ? countable_columns() : counts);
    if (!layout_.sensors.empty()) layout_.notes.push_back("sensor: " + layout_.quoted(layout_.sensors));
    if (layout_.has_times_across) return;
    if (counts.empty()) counts = find_counts();
    for (auto const column : counts) layout_.counts.push_back({column});
    layout_.notes.push_back("counts: " + layout_.quoted(counts));
    take(counts);
    auto const left = free_columns([&](std::size_t i) { return search_.columns[i].is_numeric(); });
    if (!left.empty()) layout_.notes.push_back("not counts: " + layout_.quoted(left));
  }

 private:
  column_list free_columns(auto const& fits) const {
    column_list found;
    for (std::size_t i = 0; i < names_.size(); ++i) {
      if (!search_.is_taken[i] && search_.columns[i].filled > 0 && fits(i)) found.push_back(i);
    }
    return found;
  }

  void take(column_list const& columns) {
    for (auto const column : columns) search_.is_taken[column] = true;
  }

  row_keys keys_of(column_list const& columns) const {
    row_keys keys(rows_.size());
    for (auto const column : columns) {
      for (std::size_t i = 0; i < rows_.size(); ++i)
        keys[i] = scramble(keys[i] + 1) ^ search_.columns[column].cells[rows_[i]];
    }
    return keys;
  }

  bool is_called_sensor(std::size_t i) const {
    return hints_at(names_[i], hint::sensor) && !hints_at(names_[i], hint::count);
  }

  column_list countable_columns() const {
    return free_columns(
        [&](std::size_t i) { return search_.columns[i].is_numeric() && !hints_at(names_[i], hint::other_quantity); });
  }

  // A label stays through its day's slots, or from day to day, as a measurement does not.
  bool is_label(std::size_t column) const {
    auto const& sample = search_.columns[column];
    if (10 * sample.filled < 9 * rows_.size()) return false;
    auto const keys = keys_of({column});
    if (!is_daily_) return 2 * rows_.size() >= distinct(keys + days_) * std::min<std::size_t>(distinct(clocks_), 24);
    if (layout_.has_times_across)
      return distinct(days_) == 1 || 2 * distinct(keys) <= rows_.size() || !sample.is_numeric();
    return !sample.is_numeric() || 2 * rows_.size() >= distinct(keys) * distinct(days_);
  }

  [[noreturn]] void refuse_sensors(column_list const& candidates) const {
    throw input_error(
        search_.table.name(), "no one column plainly tells the sensors apart",
        "Name it, or each of several, with --column sensor=HEADER. These might: " + layout_.quoted(candidates) + ".");
  }

  void find_sensor(column_list const& counts) {
    auto const values = keys_of(counts);
    auto const labels = free_columns([&](std::size_t i) { return is_label(i); });
    bool const is_one_series = settles(times_, values);
    column_list fitting;
    std::ranges::copy_if(labels, std::back_inserter(fitting), [&](std::size_t i) {
      // Short counts on different days never clash, so only a header can show them to be of different places.
      if (is_one_series)
        return is_called_sensor(i) && (!search_.columns[i].is_numeric() || search_.columns[i].numbers[0] != 0);
      return settles(times_ + keys_of({i}), values);
    });
    if (fitting.empty() && is_one_series) return;
    if (fitting.empty()) refuse_sensors(labels);
    auto const best = *std::ranges::max_element(fitting, {}, [&](std::size_t i) {
      bool const is_text = !search_.columns[i].is_numeric();
      return std::tuple(is_text || is_called_sensor(i), distinct(keys_of({i})), is_called_sensor(i));
    });
    auto const sensors = keys_of({best});
    for (auto const other : labels) {
      bool const names_a_series = is_called_sensor(other) || hints_at(names_[other], hint::direction);
      if (names_a_series && !settles(sensors, keys_of({other}))) refuse_sensors(labels);
      if (names_a_series && is_daily_ && !is_function_of(keys_of({other}), sensors)) refuse_sensors(labels);
    }
    take(layout_.sensors = {best});
  }

  bool is_row_number(std::size_t column) const {
    auto const& sample = search_.columns[column];
    std::size_t steps = 0;
    for (std::size_t i = 1; i < sample.numbers.size(); ++i)
      steps += sample.numbers[i] == sample.numbers[i - 1] + 1 ? 1 : 0;
    return 10 * steps > 9 * rows_.size();
  }

  // Not a property of the sensor, the day or the hour. A column of zeros may be a dead sensor among live ones.
  bool varies_like_counts(std::size_t column, row_keys const& sensors) const {
    auto const keys = keys_of({column});
    auto const& sample = search_.columns[column];
    if (sample.is_within(0, 0) && layout_.sensors.empty()) return true;
    if (2 * sample.filled < rows_.size()) return true;  // its gaps would make it look like one of those
    return !is_function_of(keys, sensors) && !is_row_number(column) && (is_daily_ || !is_function_of(keys, days_)) &&
           (is_daily_ || distinct(days_) < 3 || !is_function_of(keys, clocks_));
  }

  bool is_whole(std::size_t column) const { return search_.columns[column].is_within(-1'000'000'000, 1'000'000'000); }

  bool move_together(std::size_t first, std::size_t second) const {
    auto const value = [&](std::size_t column, std::size_t row) {
      auto const& sample = search_.columns[column];
      return sample.cells[row] == no_id ? no_number : sample.numbers[sample.cells[row]];
    };
    correlation likeness;
    for (auto const row : rows_) likeness.add(value(first, row), value(second, row));
    return likeness.value() > 0.6;
  }

  column_list find_counts() const {
    auto const sensors = keys_of(layout_.sensors);
    auto found = countable_columns();
    if (found.size() > 1) std::erase_if(found, [&](std::size_t i) { return !varies_like_counts(i, sensors); });
    column_list named, whole;
    std::ranges::copy_if(found, std::back_inserter(named), [&](auto i) { return hints_at(names_[i], hint::count); });
    std::ranges::copy_if(found, std::back_inserter(whole),
                         [&](auto i) { return is_whole(i) || std::ranges::count(named, i) > 0; });
    if (!whole.empty()) found = whole;
    if (found.size() < 3 && !std::ranges::all_of(found, [&](auto i) { return search_.columns[i].is_within(0, 0); })) {
      std::erase_if(found,
                    [&](auto i) { return search_.columns[i].is_within(0, 0) && std::ranges::count(named, i) == 0; });
    }
    bool const has_sensors = distinct(sensors) > 1;
    if (!named.empty() && 2 * named.size() >= found.size() - std::min<std::size_t>(found.size(), 4)) {
      std::erase_if(found, [&](auto i) {
        return std::ranges::count(named, i) == 0 && (has_sensors || !move_together(i, named[0]));
      });
    }
    if (found.empty() || (has_sensors && found.size() > 1)) {
      throw input_error(
          search_.table.name(),
          found.empty() ? "no column holds counts" : "several columns might be the counts: " + layout_.quoted(found),
          "Name each that is with --column count=HEADER.");
    }
    return found;
  }

  layout_search& search_;
  count_layout& layout_;
  text_row const& names_;
  std::vector<std::size_t> rows_;
  row_keys times_, days_, clocks_;
  bool is_daily_;  // a row stands for a whole day
};

}  // namespace

void find_series_columns(layout_search& search) { series_search(search).run(); }

}  // namespace tripcast::io
