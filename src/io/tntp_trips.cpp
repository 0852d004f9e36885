#include <algorithm>
#include <cmath>
#include <format>
#include <fstream>

#include "core/error.h"
#include "core/files.h"
#include "core/text.h"
#include "io/matrix_file.h"
#include "io/number_text.h"

namespace tripcast::io {
namespace {

// A whole number from 1 up, as TNTP's zones are; else 0.
std::size_t zone_number(std::string_view text) {
  bool const is_plain = is_digits(text) && text.size() < 7 && text[0] != '0';
  auto const number = is_plain ? std::stoul(std::string(text)) : 0;
  return number <= geo::most_zones ? number : 0;
}

}  // namespace

loaded_matrix read_tntp(std::filesystem::path const& path, run_context& context) {
  text_file const text(path, context);
  std::ifstream lines(text.path());
  loaded_matrix loaded{{}, {path.string()}};
  auto& [matrix, log] = loaded;
  std::optional<double> stated_total;
  id_index origin = no_id;
  std::size_t line_number = 0;
  auto const place = [&] { return std::format("{}, line {}", log.file, line_number); };
  auto const refusal = [&](std::string_view part) {
    return input_error(place(), "cannot read " + in_quotes(part),
                       "TNTP trips have `Origin 1`, then `2 : 100.0;` for each destination.");
  };
  auto const zone = [&](std::string_view name) {
    return zone_number(name) > 0 ? matrix.zones.add(name) : throw refusal(name);
  };

  for (std::string whole; std::getline(lines, whole);) {
    if (++line_number == 1 && whole.starts_with("\uFEFF")) whole.erase(0, 3);
    auto const line = lower_case(trimmed(whole.substr(0, whole.find('~'))));
    auto const after = [&](std::string_view tag) { return trimmed(std::string_view(line).substr(tag.size())); };
    if (line.starts_with("<number of zones>")) {
      for (std::size_t i = 1; i <= zone_number(after("<number of zones>")); ++i) matrix.zones.add(std::to_string(i));
    } else if (line.starts_with("<total od flow>")) {
      stated_total = parse_number(after("<total od flow>"), '.');
    } else if (line.starts_with("origin")) {
      origin = zone(after("origin"));
    } else if (!line.starts_with('<')) {
      for (auto const& entry : split(line, ';')) {
        if (entry.empty()) continue;
        auto const parts = split(entry, ':');
        auto const trips = parts.size() == 2 && origin != no_id ? parse_number(parts[1], '.') : std::nullopt;
        if (!trips) throw refusal(entry);
        require_valid_trips(*trips, place);
        matrix.cells.push_back({origin, zone(parts[0]), 0, *trips});
        ++log.rows;
      }
    }
  }
  log.require_rows();
  if (stated_total && std::abs(matrix.total() - *stated_total) > 1e-3 * *stated_total + 1) {
    throw input_error(log.file,
                      std::format("its trips add up to {:.10g}, but it states {:.10g}", matrix.total(), *stated_total),
                      "If the file is not cut off, correct or remove its <TOTAL OD FLOW> line.");
  }
  return loaded;
}

void write_tntp(matrix_rows const& matrix, std::filesystem::path const& path) {
  std::size_t zones = 0;
  for (auto const& id : matrix.zones.names()) {
    if (zone_number(id) == 0) {
      throw input_error(path.filename().string(), "TNTP numbers its zones from 1, and cannot hold " + in_quotes(id),
                        "Renumber the zones with `od convert --aggregate`, or write OMX.");
    }
    zones = std::max(zones, zone_number(id));
  }
  std::string body;
  double total = 0;
  for (id_index origin = 0; origin < matrix.zones.size(); ++origin) {
    std::vector<trip_matrix::cell> cells;
    matrix.add_cells(origin, cells);
    body += std::format("\n\nOrigin {}", matrix.zones[origin]);
    for (std::size_t i = 0; i < cells.size(); ++i) {
      body += std::format("{} {} : {};", i % 5 == 0 ? "\n" : "", matrix.zones[cells[i].destination], cells[i].trips);
      total += cells[i].trips;
    }
  }
  write_text(path, std::format("<NUMBER OF ZONES> {}\n<TOTAL OD FLOW> {}\n<END OF METADATA>{}\n", zones, total, body));
}

}  // namespace tripcast::io
