#include <algorithm>
#include <format>

#include "commands/counts/commands.h"
#include "commands/counts/inputs.h"
#include "core/text.h"
#include "io/table_writer.h"

namespace tripcast::commands {
namespace {

result run_tidy(call const& job) {
  auto const series = std::make_shared<count_series<double> const>(
      io::read_counts<double>(job.args.all("counts"), count_reading_of(job.args), job.files));
  epoch_seconds first = std::numeric_limits<epoch_seconds>::max(), last = 0;
  double total = 0;
  for (auto const& own : series->readings) {
    first = std::min<epoch_seconds>(first, own.front().time);
    last = std::max<epoch_seconds>(last, own.back().time);
    for (auto const& one : own) total += one.count;
  }
  auto const add_sensor = [series](table& batch, std::size_t sensor) {
    for (auto const [time, count] : series->readings[sensor]) {
      batch[0].integers.push_back(time);
      batch[1].integers.push_back(static_cast<std::int64_t>(sensor));
      batch[2].numbers.push_back(count);
    }
  };
  json summary{{"finding", std::format("Read {} of {}, from {} to {}.",
                                       counted(series->size(), slot_name(series->usual_slot_seconds()) + " count"),
                                       counted(series->sensors.size(), "sensor"), time_text(first).substr(0, 16),
                                       time_text(last).substr(0, 16))},
               {"sensors", series->sensors.names()},
               {"slot_minutes", series->usual_slot_seconds() / 60.0},
               {"counts", series->size()},
               {"total", total},
               {"next", "Check the notes on what each column was taken for; --column ROLE=HEADER overrides them."}};
  return {table_stream({{"time", column_type::clock_time}, text_column("sensor", series->sensors.names()), {"count"}},
                       series->sensors.size(), add_sensor),
          [summary] { return summary; }};
}

}  // namespace

command counts_tidy() {
  return {"counts",
          "tidy",
          "Read count files as agencies publish them into one plain table",
          "Writes time, sensor, count, with the values as published and each slot once. The roles for --column are "
          "time, date, hour, "
          "sensor (several join into one id) and count (several make several series). The other verbs read the same "
          "files directly.",
          count_file_options() + std::vector{out_option("the counts", io::table_extensions())},
          io::table_extensions(),
          run_tidy};
}

}  // namespace tripcast::commands
