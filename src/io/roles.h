#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/ids.h"
#include "io/raw_table.h"
#include "io/session.h"

namespace tripcast::io {

enum class value_kind {
  id,
  serial,     // an id of which there may be one a row: see table_reader::serials
  file_name,  // an id that is the name of the row's file, and has no column
  number,
  truth,       // a number, or yes or no
  hour,        // 0 to 24, as a number
  local_time,  // instants are moved to the clock of --timezone
  any_time,    // instants stay instants
};

// For raw data that is given where a table made from it is wanted.
struct earlier_step {
  std::vector<std::string> signs;  // headers that give the raw data away
  std::string advice;
};

// A column that a command wants, whatever the file calls it.
struct role {
  std::string name;
  value_kind kind;
  std::vector<std::string> other_names;  // in order of preference
  id_pool* pool = nullptr;               // where ids go
  bool is_optional = false;              // the column may be absent
  bool may_be_blank = false;             // else a row without a value is dropped
  bool may_be_unreadable = false;        // such a cell is blank and counted, and its row is kept

  earlier_step made_by;

  role optional() const;
  role or_blank() const;
  role after(earlier_step step) const;
};

// Roles that several tools read.
role latitude_role();
role longitude_role();
role time_role(value_kind kind);

// Where a table's header is, and which column plays each role.
struct column_layout {
  text_row header;            // empty if there is none
  std::size_t first_row = 0;  // of the data
  std::vector<std::optional<std::size_t>> columns;
};

// The column of `header` that plays a role: the one that the user named, or else one with a usual name.
std::optional<std::size_t> find_column(text_row const& header, role const& wanted, std::string const& file,
                                       session& reading);

// All the columns that the user named for a role.
std::vector<std::size_t> named_columns(text_row const& header, std::string const& role_name, session& reading);

std::shared_ptr<raw_table const> open_table(std::filesystem::path const& path, session& reading);

// Finds the header below any titles. Roles that have no column are left empty.
column_layout find_layout(raw_table const& table, std::span<role const> roles, session& reading);

// Says that a column is missing, what the file has instead, and how to name the right one.
[[noreturn]] void refuse_missing(role const& wanted, text_row const& header, std::string const& file);

}  // namespace tripcast::io
