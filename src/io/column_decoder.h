#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/cell_parser.h"
#include "io/roles.h"

namespace tripcast::io {

enum class cell_state : char { fine, blank, unreadable };

// Turns batches of one stored column into the values of a role.
class column_decoder {
 public:
  column_decoder(role const& wanted, raw_table const& table, std::size_t column, cell_parser& parser,
                 read_options const& options);

  // Each fills `values` and `states`, which are as long as the batch.
  void decode_numbers(column_view cells, std::span<double> values, std::span<cell_state> states);
  // `dates` is the column of dates, if the cells are times of day.
  void decode_times(column_view cells, std::span<epoch_seconds> values, std::span<cell_state> states,
                    column_decoder* dates = nullptr, column_view date_cells = {});
  // Ids are taken in two steps, so that a row which is dropped adds none to the pool.
  void check_ids(column_view cells, std::span<cell_state> states) const;
  void decode_ids(column_view cells, std::span<std::size_t const> rows, std::vector<id_index>& ids);

  void decode_serials(column_view cells, std::span<std::size_t const> rows, std::vector<std::int64_t>& serials);

  bool saw_instants() const { return saw_instants_; }
  bool saw_clock_times() const { return saw_clock_times_; }
  // A cell as the user would see it.
  std::string shown(column_view cells, std::size_t row) const;

 private:
  std::optional<moment> moment_in(column_view cells, std::size_t row);
  id_index add_text(std::string_view text);
  bool is_blank_at(column_view cells, std::size_t row) const;

  role const& role_;
  raw_table const& table_;
  std::size_t column_;
  storage storage_;
  cell_parser& parser_;
  std::optional<local_clock> clock_;
  bool saw_instants_ = false, saw_clock_times_ = false;
  std::string last_text_;  // times repeat from row to row in most tables
  std::optional<moment> last_moment_;
  // Ids mostly repeat or come round in one order, so the one that followed last time is tried before hashing.
  std::vector<id_index> followers_;
  id_index last_id_ = no_id;
};

}  // namespace tripcast::io
