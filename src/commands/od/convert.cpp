#include <algorithm>
#include <bitset>
#include <format>
#include <utility>

#include "commands/od/commands.h"
#include "commands/od/inputs.h"
#include "commands/od/pages.h"
#include "commands/options.h"
#include "core/text.h"
#include "io/table_reader.h"
#include "report/charts.h"

namespace tripcast::commands {
namespace {

// "8", "7-9", "22-5" or "7-9,16-18"; both ends count.
std::bitset<24> parse_hours(std::string const& words) {
  std::bitset<24> chosen;
  for (auto const& range : split(words, ',')) {
    auto const ends = split(range, '-');
    if (ends.size() > 2 || !std::ranges::all_of(ends, [](auto const& end) {
          return is_digits(end) && end.size() < 3 && std::stoi(end) < 24;
        })) {
      throw call_error("--hours cannot be " + in_quotes(words),
                       "Give start hours from 0 to 23, as in 8, 7-9 or 7-9,16-18.");
    }
    for (int hour = std::stoi(ends[0]); chosen.set(hour), hour != std::stoi(ends.back());) hour = (hour + 1) % 24;
  }
  return chosen;
}

// The larger zone of each of `zones`, from a table of `zone, group`.
std::vector<std::string> read_groups(std::string const& path, id_pool const& zones, call const& job) {
  id_pool named, groups;
  io::table_reader rows({path},
                        {{"zone", io::value_kind::id, {"zone_id", "taz"}, &named},
                         {"group", io::value_kind::id, {"district", "region", "sector"}, &groups}},
                        job.files);
  std::vector<id_index> group_of;
  while (rows.next()) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (rows.ids(0)[i] == group_of.size()) group_of.push_back(rows.ids(1)[i]);
      if (group_of[rows.ids(0)[i]] == rows.ids(1)[i]) continue;
      throw input_error(rows.place_of(i), "the zone " + in_quotes(named[rows.ids(0)[i]]) + " is in a second group",
                        "Give each zone one.");
    }
  }
  rows.finish();
  std::vector<std::string> names;
  for (auto const place : io::zone_positions(zones, named, path))
    names.push_back(place == no_id ? "" : groups[group_of[place]]);
  return names;
}

void aggregate(trip_matrix& matrix, geo::zones const* city, call const& job) {
  auto const by = job.args.text("aggregate");
  bool const is_table = std::filesystem::is_regular_file(by);
  if (!is_table && city == nullptr)
    throw call_error("--aggregate " + in_quotes(by) + " is not a file", "For a property of the zones, add --zones.");
  auto const names = is_table ? read_groups(by, matrix.zones, job) : geo::property(*city, by);
  for (auto const& cell : matrix.cells) {
    for (auto const zone : {cell.origin, cell.destination}) {
      if (names[zone].empty())
        throw input_error(by, "the zone " + in_quotes(matrix.zones[zone]) + " has trips but no group", "Give it one.");
    }
  }
  id_pool groups;
  std::vector<id_index> group_of;
  group_of.reserve(names.size());
  for (auto const& name : names) group_of.push_back(name.empty() ? no_id : groups.add(name));
  matrix.renumber(std::move(groups), group_of);
  matrix.sort_zones();
}

result run_convert(call const& job) {
  auto zones = read_zones(job);
  auto loaded = io::read_matrix(job.args.text("matrix"), job.files);
  if (zones) io::place_on_zones(loaded, zones->ids);
  job.context.record(loaded.log);
  auto const matrix = std::make_shared<trip_matrix>(std::move(loaded.matrix));
  if (job.args.has("hours")) {
    if (!matrix->is_hourly) throw input_error(loaded.log.file, "it has no hours", "Leave out --hours.");
    std::erase_if(matrix->cells,
                  [chosen = parse_hours(job.args.text("hours"))](auto const& cell) { return !chosen[cell.hour]; });
    matrix->make_static();
  }
  if (job.args.has("aggregate")) aggregate(*matrix, std::exchange(zones, nullptr).get(), job);

  json summary{
      {"finding", std::format("The matrix has {} trips between {}{}.", readable(matrix->total()),
                              counted(matrix->zones.size(), "zone"), matrix->is_hourly ? ", hour by hour" : "")},
      {"zones", matrix->zones.size()},
      {"hours", matrix->hours()},
      {"cells_with_trips", matrix->cells.size()},
      {"trips", matrix->total()}};
  return {io::matrix_output{rows_of(matrix), job.args.has("square"), zones}, [summary] { return summary; },
          [=](report::page& page) {
            if (!zones)
              return page.add("No maps", "They need --zones, without --aggregate.", report::table(json::array()));
            add_matrix_sections(page, {"matrix", rows_of(matrix)}, {}, *zones, nullptr, job.args);
          }};
}

}  // namespace

command od_convert() {
  return {"od",
          "convert",
          "Change a matrix's format, period or zones",
          "Reads and writes long tables, square tables, OMX and TNTP. Every command that takes a matrix takes all of "
          "these.",
          std::vector{input("matrix", "a long or square table, or an .omx or .tntp file"), zones_option(),
                      option{"aggregate", value_type::input_path, "FILE|PROPERTY",
                             "merge zones by a table (zone, group) or by a property of --zones"},
                      text_option("hours", "LIST", "add up these start hours into one period, as in 7-9 or 0-23"),
                      flag_option("square", "write a table with origins down the side and destinations across"),
                      out_option("the matrix", io::matrix_extensions()), centre_option()} +
              report_options(),
          io::matrix_extensions(),
          run_convert};
}

}  // namespace tripcast::commands
