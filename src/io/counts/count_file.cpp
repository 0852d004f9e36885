#include "io/counts/count_file.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <map>
#include <utility>

#include "core/files.h"
#include "core/table.h"
#include "core/text.h"
#include "io/counts/count_layout.h"

namespace tripcast::io {
namespace {

// One file's rows, by a layout: each row's time and the series of each of its counts.
class count_rows {
 public:
  count_rows(std::shared_ptr<raw_table const> table, count_layout const& layout, session& reading)
      : layout_(layout), labels_(layout.sensors.size()) {
    column_layout columns{layout.header.is_present ? layout.header.names : text_row(), layout.header.first_row};
    if (table->is_text() && layout.header.is_present) columns.header.back().clear();  // the spare column
    std::vector<role> roles;
    auto const add = [&](std::size_t column, role wanted) {
      columns.columns.emplace_back(column);
      roles.push_back(std::move(wanted));
      return roles.size() - 1;
    };
    for (auto const& one : layout.counts)
      add(one.column, {.name = "count", .kind = value_kind::number, .may_be_blank = true, .may_be_unreadable = true});
    for (std::size_t i = 0; i < labels_.size(); ++i)
      add(layout.sensors[i], {"sensor", value_kind::id, {}, &labels_[i], false, labels_.size() > 1});
    if (layout.date)
      date_ =
          add(*layout.date, {.name = "time", .kind = value_kind::local_time, .may_be_blank = layout.clock.has_value()});
    for (auto const column : layout.date_parts) date_ = add(column, {"date", value_kind::number});
    if (layout.clock) clock_ = add(*layout.clock, {"hour", value_kind::id, {}, &clock_labels_});
    if (layout.minute) minute_ = add(*layout.minute, {"minute", value_kind::number});
    reader.emplace(std::move(table), std::move(columns), std::move(roles), reading);
  }

  std::optional<table_reader> reader;

  // no_integer if the row has none.
  epoch_seconds time(std::size_t row) {
    epoch_seconds time = layout_.date ? reader->times(date_)[row] : layout_.title_date;
    if (!layout_.date_parts.empty()) time = date_from_parts(row);
    if (!layout_.clock) return layout_.has_times_across && time != no_integer ? midnight_of(day_of(time)) : time;
    if (time == no_integer && layout_.date) time = last_date_;  // a date may stand only in its first row
    last_date_ = time;
    while (clock_seconds_.size() < clock_labels_.size()) {
      clock_seconds_.push_back(layout_.clock_style.seconds_of(parse_slot_label(clock_labels_[clock_seconds_.size()])));
    }
    auto const clock = clock_seconds_[reader->ids(clock_)[row]];
    double const minute = layout_.minute ? reader->numbers(minute_)[row] : 0;
    return clock && time != no_integer && minute >= 0 && minute < 60
               ? midnight_of(day_of(time)) + *clock + std::llround(60 * minute)
               : no_integer;
  }

  // The index of the row's sensor in `sensor_names`.
  id_index sensor(std::size_t row) {
    if (labels_.size() == 1) return reader->ids(layout_.counts.size())[row];
    std::string name;
    for (std::size_t i = 0; i < labels_.size(); ++i) {
      auto const label = reader->ids(layout_.counts.size() + i)[row];
      if (label != no_id) name.append(name.empty() ? "" : " ").append(labels_[i][label]);
    }
    return joined_.add(name);
  }
  id_pool const& sensor_names() const { return labels_.size() == 1 ? labels_[0] : joined_; }

 private:
  epoch_seconds date_from_parts(std::size_t row) const {
    auto const part = [&](std::size_t back) {
      return static_cast<int>(std::clamp(reader->numbers(date_ - back)[row], 0.0, 9999.0));
    };
    civil_date const date{part(2), part(1), part(0)};
    return exists(date) ? midnight_of(day_from(date)) : no_integer;
  }

  count_layout const& layout_;
  std::vector<id_pool> labels_;
  id_pool clock_labels_, joined_;
  std::vector<std::optional<int>> clock_seconds_;
  std::size_t date_ = 0, clock_ = 0, minute_ = 0;
  epoch_seconds last_date_ = no_integer;
};

// Returns the log, in which a row is a count. A series that the file does not name gets `lone_name`.
template <typename Value>
input_log read_file(std::filesystem::path const& path, std::string const& lone_name, bool marks_ends,
                    count_series<Value>& series, session& reading) {
  auto const table = open_table(path, reading);
  auto const layout = find_count_layout(*table, reading);
  count_rows rows(table, layout, reading);
  auto& reader = *rows.reader;
  std::size_t const per_sensor = layout.has_times_across ? 1 : layout.counts.size();
  std::vector<id_index> series_of;  // by the file's sensor, then by column
  auto const add_series = [&] {
    auto name = rows.sensor_names()[series_of.size() / per_sensor];
    if (per_sensor > 1)
      name += (name.empty() ? "" : " ") + layout.header.names[layout.counts[series_of.size() % per_sensor].column];
    series_of.push_back(series.sensors.add(name.empty() ? lone_name : name));
    series.readings.resize(series.sensors.size());
  };
  std::size_t values = 0, rows_kept = 0;
  while (reader.next()) {
    for (std::size_t row = 0; row < reader.size(); ++row) {
      auto const time = rows.time(row);
      if (!fits_32_bits(time) || !fits_32_bits(time + layout.counts.back().offset)) {
        reader.log().drop(time == no_integer ? "unreadable time" : "time outside 1970 to 2105", 1,
                          reader.place_of(row));
        continue;
      }
      ++rows_kept;
      std::size_t const first = rows.sensor(row) * per_sensor;
      while (series_of.size() < first + per_sensor) add_series();
      for (std::size_t i = 0; i < layout.counts.size(); ++i) {
        double const count = reader.numbers(i)[row];
        if (!(std::abs(count) < 1e30)) continue;
        // A second before its end lies in the slot, whatever length that turns out to have.
        auto const within =
            std::max<epoch_seconds>(0, time + layout.counts[i].offset - (marks_ends || layout.marks_ends ? 1 : 0));
        series.readings[series_of[first + i % per_sensor]].push_back(
            {static_cast<std::uint32_t>(within), static_cast<Value>(count)});
        ++values;
      }
    }
  }
  auto log = reader.checked_log();
  auto const& unreadable = reader.unreadable_cells();
  if (unreadable.rows > 3 && unreadable.rows > values) {
    throw input_error(log.file, "most counts cannot be read (first: " + unreadable.example + ")",
                      "Name the right columns with --column count=HEADER.");
  }
  log.drop("unreadable count", unreadable.rows, unreadable.example);
  if (layout.counts.size() == 1) log.drop("no count", rows_kept - values - unreadable.rows);
  log.rows = values + log.dropped_rows();
  log.notes.insert(log.notes.begin(), layout.notes.begin(), layout.notes.end());
  return log;
}

// Files that name no sensor are different sensors if they cover the same times.
template <typename Value>
void settle_lone_series(count_series<Value>& series, std::vector<std::string> const& lone_names,
                        count_reading::lone_series files) {
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::size_t> spans;
  std::vector<id_index> lone;
  for (auto const& name : lone_names) {
    auto const sensor = series.sensors.find(name);
    if (sensor == no_id || series.readings[sensor].empty()) continue;
    auto const [first, last] = std::ranges::minmax(series.readings[sensor], {}, &count_series<Value>::reading::time);
    ++spans[{first.time, last.time}];
    lone.push_back(sensor);
  }
  if (lone.size() < 2 || files == count_reading::lone_series::own_sensors) return;
  if (files == count_reading::lone_series::one_sensor) {
    for (auto const sensor : std::span(lone).subspan(1))
      std::ranges::copy(std::exchange(series.readings[sensor], {}), std::back_inserter(series.readings[lone[0]]));
    return;
  }
  auto const latest_start = spans.rbegin()->first.first;
  if (std::ranges::all_of(spans, [&](auto const& span) { return span.first.second > latest_start; })) return;
  throw input_error(listed(lone_names, 3), "these files name no sensor and cover different times",
                    "Say what they hold with --files one-sensor or --files own-sensors.");
}

}  // namespace

template <typename Value>
count_series<Value> read_counts(table_source const& source, count_reading const& how, session& reading) {
  auto const paths = expand_globs(source);
  std::vector<std::string> lone_names = file_labels(paths);
  count_series<Value> series;
  input_log all{.file = files_name(source, paths)};
  for (std::size_t i = 0; i < paths.size(); ++i) {
    auto const log = read_file(paths[i], lone_names[i], how.marks_ends, series, reading);
    all.rows += log.rows;
    for (auto const& [cause, tally] : log.dropped)
      all.drop(cause, tally.rows, paths.size() > 1 ? log.file + ", " + tally.example : tally.example);
    for (auto const& note : log.notes) {
      if (all.notes.size() < 30 && std::ranges::count(all.notes, note) == 0) all.notes.push_back(note);
    }
  }
  settle_lone_series(series, lone_names, how.files);
  series.settle(all, reading.context);
  reading.context.record(std::move(all));
  return series;
}

template count_series<float> read_counts(table_source const&, count_reading const&, session&);
template count_series<double> read_counts(table_source const&, count_reading const&, session&);

}  // namespace tripcast::io
