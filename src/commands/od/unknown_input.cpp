#include <algorithm>
#include <cmath>
#include <format>

#include "commands/od/inputs.h"
#include "core/text.h"
#include "io/table_reader.h"

namespace tripcast::commands {

void hide_unknown(std::string const& path, surveyed_city& data, call const& job) {
  auto const& cells = *data.city.cells;
  id_pool named;
  io::table_reader rows({path},
                        {io::origin_role(named).optional().or_blank(),
                         io::destination_role(named).optional().or_blank(), io::hour_role().optional().or_blank()},
                        job.files);
  std::vector<trip_matrix::cell> parts;  // a blank stands for every zone or hour
  while (rows.next()) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      double const hour = rows.has(2) ? rows.numbers(2)[i] : no_number;
      if (hour == 24 || (hour >= 0 && cells.hours() == 1)) {
        throw input_error(rows.place_of(i), std::format("the survey has no hour {}", hour),
                          "Number hours 0 to 23, and leave them out for a static survey.");
      }
      parts.push_back({rows.has(0) ? rows.ids(0)[i] : no_id, rows.has(1) ? rows.ids(1)[i] : no_id,
                       hour >= 0 ? static_cast<int>(hour) : -1});
    }
  }
  auto const zone = io::zone_positions(named, data.city.zones->ids, path);
  for (auto const [origin, destination, hour, trips] : parts) {
    if ((origin != no_id && zone[origin] == no_id) || (destination != no_id && zone[destination] == no_id)) {
      rows.log().drop("zone not in the zones file", 1,
                      in_quotes(named[origin != no_id && zone[origin] == no_id ? origin : destination]));
      continue;
    }
    if (origin == no_id && destination == no_id && hour < 0) continue;
    auto const ends = [&](id_index given) {
      return given == no_id ? std::span(data.city.zones->file_order) : std::span(&zone[given], 1);
    };
    for (auto const from : ends(origin)) {
      for (auto const to : destination == no_id ? cells.destinations(from) : ends(destination)) {
        for (int h = std::max(hour, 0); cells.has_pair(from, to) && h < (hour < 0 ? data.settings.hours : hour + 1);
             ++h) {
          data.truth.hide(cells.pair(from, to) * cells.hours() + h);
        }
      }
    }
  }
  rows.finish(true);
}

}  // namespace tripcast::commands
