#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "io/database.h"
#include "io/session.h"
#include "io/text_file.h"

namespace tripcast::io {

// How a file stores a column. Every column of a text file or a workbook is text.
enum class storage { text, integer, real, clock_time, instant, date };

using text_row = std::vector<std::string>;

// The cells of one CSV, Parquet or xlsx file, or of a table in memory, before any meaning is given to them.
class raw_table {
 public:
  raw_table(std::filesystem::path const& path, session& reading);

  std::string const& name() const { return name_; }
  std::size_t width() const { return storage_.size(); }
  storage storage_of(std::size_t column) const { return storage_[column]; }
  // A text file has titles and header among its rows. Parquet has only its header in `head`, and it is not a row.
  bool is_text() const { return text_.has_value(); }
  char separator() const { return separator_; }
  std::vector<text_row> const& head() const { return head_; }
  // Exact for Parquet; for text, from the length of the first lines.
  std::size_t expected_rows() const { return expected_rows_; }
  std::vector<std::string> const& notes() const { return notes_; }

  // Streams these columns, leaving out the first rows. Times and dates come as microseconds.
  std::unique_ptr<cell_batches> select(std::vector<std::size_t> const& columns, std::size_t skipped_rows) const;

 private:
  void open_text();
  void open_parquet();
  std::unique_ptr<query> run(std::string const& sql) const;

  session& session_;
  std::shared_ptr<arrow_table const> held_;
  std::string name_, pattern_, from_;
  std::optional<text_file> text_;
  char separator_ = ',';
  std::vector<storage> storage_;
  std::vector<text_row> head_;
  std::size_t expected_rows_ = 0;
  std::vector<std::string> notes_;
};

}  // namespace tripcast::io
