#include "io/day_tables.h"

#include <algorithm>

#include "core/statistics.h"
#include "core/text.h"
#include "io/counts/count_layout.h"
#include "io/table_reader.h"

namespace tripcast::io {
namespace {

role date_role() { return {"date", value_kind::local_time, {"day", "time", "timestamp", "date_time"}}; }

}  // namespace

void read_weather(std::string const& path, day_facts& facts, session& reading) {
  constexpr std::size_t most_quantities = 20;
  auto const table = open_table(path, reading);
  std::vector roles{date_role()};
  auto layout = find_layout(*table, roles, reading);
  if (!layout.columns[0]) refuse_missing(roles[0], table->head()[0], path);
  auto const columns = sample_columns(*table, layout.first_row, 100'000, reading);
  for (std::size_t i = 0; i < layout.header.size(); ++i) {
    if (i == layout.columns[0] || layout.header[i].empty() || !columns[i].is_numeric()) continue;
    roles.push_back({.name = header_key(layout.header[i]), .kind = value_kind::number, .may_be_blank = true});
    layout.columns.emplace_back(i);
  }
  if (roles.size() == 1 || roles.size() > most_quantities + 1) {
    throw input_error(path, "it has " + counted(roles.size() - 1, "numeric column"),
                      "Give 1 to 20, such as rain and temperature.");
  }
  std::vector<std::map<epoch_day, running_mean>> means(roles.size());
  table_reader rows(table, layout, roles, reading);
  while (rows.next()) {
    for (std::size_t j = 1; j < roles.size(); ++j) {
      for (std::size_t i = 0; i < rows.size(); ++i) means[j][day_of(rows.times(0)[i])].add(rows.numbers(j)[i]);
    }
  }
  rows.finish();
  for (std::size_t j = 1; j < roles.size(); ++j) {
    for (auto const& [day, mean] : means[j]) {
      if (mean.weight > 0) facts.weather[roles[j].name][day] = mean.value();
    }
  }
}

void read_events(std::string const& path, day_facts& facts, session& reading) {
  id_pool names;
  table_reader rows(
      {path}, {date_role(), role{"name", value_kind::id, {"event", "type", "kind"}, &names}.optional().or_blank()},
      reading);
  while (rows.next()) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      facts.events[day_of(rows.times(0)[i])].insert(
          rows.has(1) && rows.ids(1)[i] != no_id ? lower_case(names[rows.ids(1)[i]]) : "event");
    }
  }
  rows.finish(true);
}

}  // namespace tripcast::io
