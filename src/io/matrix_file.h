#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/trip_matrix.h"
#include "geo/zones.h"
#include "io/roles.h"

namespace tripcast::io {

role origin_role(id_pool& zones);
role destination_role(id_pool& zones);
role hour_role();
role trips_role();

// A matrix with the log of its reading, which the caller records once it has dropped what it cannot use.
struct loaded_matrix {
  trip_matrix matrix;
  input_log log;
};

// Reads a long or square table, OMX or TNTP. The result is tidy, with its zones in canonical order.
loaded_matrix read_matrix(std::string const& path, session& reading);

// Moves a matrix onto a city's zones. Cells of other zones are dropped and counted.
void place_on_zones(loaded_matrix& loaded, id_pool const& zones);

// Where each of the `named` ids is among the zones. Throws if one differs from a zone by leading zeros alone.
std::vector<id_index> zone_positions(id_pool const& named, id_pool const& zones, std::string const& file);

struct matrix_output {
  matrix_rows rows;
  bool is_square = false;
  std::shared_ptr<geo::zones const> zones;  // the matrix's own, if their places are known
};

std::vector<std::string> matrix_extensions();
void write_matrix(matrix_output const& matrix, std::filesystem::path const& path, session& writing);

// The formats, for the two functions above. A reader's result need not be tidy.

loaded_matrix read_tntp(std::filesystem::path const& path, run_context& context);
void write_tntp(matrix_rows const& matrix, std::filesystem::path const& path);
// Nothing if no row of labels is repeated down the first column.
std::optional<loaded_matrix> read_square_table(raw_table const& table, session& reading);
table_stream square_table(matrix_rows const& matrix);

// Throws unless a cell may hold this many trips.
void require_valid_trips(double trips, std::function<std::string()> const& place);

}  // namespace tripcast::io
