#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/clock.h"
#include "core/error.h"
#include "io/roles.h"

namespace tripcast::io {

// Files and glob patterns that together hold one table.
using table_source = std::vector<std::string>;

// The one reader of tables. It yields batches of typed columns, one for each role, in the order of the roles.
// A row that lacks a value or has an unreadable one is dropped and counted.
class table_reader {
 public:
  table_reader(table_source const& source, std::vector<role> roles, session& reading);
  // One file, whose layout the caller has worked out.
  table_reader(std::shared_ptr<raw_table const> table, column_layout layout, std::vector<role> roles, session& reading);
  ~table_reader();

  bool has(std::size_t role_index) const { return columns_[role_index].is_present; }
  // Throws the usual error if an optional role has no column.
  void require(std::size_t role_index) const;

  bool next();
  std::size_t size() const { return row_numbers_.size(); }
  // A blank is no_id, no_number or no_integer.
  std::span<id_index const> ids(std::size_t role_index) const { return columns_[role_index].ids; }
  std::span<double const> numbers(std::size_t role_index) const { return columns_[role_index].numbers; }
  std::span<epoch_seconds const> times(std::size_t role_index) const { return columns_[role_index].times; }
  // An id that is a plain whole number is that number, and takes no room in the pool; any other is -1 less its index.
  std::span<std::int64_t const> serials(std::size_t role_index) const { return columns_[role_index].times; }
  // Whether the times of `any_time` roles are instants. Known once a batch has been read.
  bool has_instants() const { return has_instants_.value_or(false); }

  // The file and the row's number in it, for a row of the current batch.
  std::string place_of(std::size_t row) const;
  input_log& log() { return log_; }
  // Of roles that may be unreadable, in the rows that were kept.
  input_log::rejection const& unreadable_cells() const { return unreadable_cells_; }
  // Throws if the file seems misunderstood, or if no row was of use and the table may not be empty.
  input_log const& checked_log(bool may_be_empty = false) const;
  // Hands the checked log to the run context.
  void finish(bool may_be_empty = false) { session_.context.record(checked_log(may_be_empty)); }

 private:
  struct typed_column {
    bool is_present = false;
    std::vector<id_index> ids;
    std::vector<double> numbers;
    std::vector<epoch_seconds> times;
  };
  class open_file;
  void open_next();

  std::vector<role> roles_;
  session& session_;
  std::vector<std::filesystem::path> paths_;
  std::vector<std::string> labels_;
  std::size_t next_path_ = 0, unreadable_rows_ = 0;
  std::unique_ptr<open_file> file_;
  std::vector<typed_column> columns_;
  std::vector<std::size_t> row_numbers_;
  std::optional<bool> has_instants_;
  input_log log_;
  input_log::rejection unreadable_cells_;
};

}  // namespace tripcast::io
