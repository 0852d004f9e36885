#pragma once

#include <deque>
#include <span>

#include "core/table.h"
#include "io/arrow_abi.h"
#include "io/raw_table.h"

namespace tripcast::io {

// A table that another library holds. Its batches are kept, not copied, so that it can be read more than once.
class arrow_table {
 public:
  // Drains the stream, and leaves its release to the caller.
  arrow_table(arrow_stream& stream, std::string name);

  text_row header() const;
  std::vector<storage> storages() const;
  std::size_t rows() const;
  // Of its first column of instants that names one other than UTC; else empty.
  std::string timezone() const;
  std::unique_ptr<cell_batches> select(std::vector<std::size_t> const& columns) const;

 private:
  std::string name_;
  arrow_owned<arrow_schema> schema_;
  std::deque<arrow_owned<arrow_array>> batches_;
};

// A result as a stream, whose instants are shown in `timezone`. There is at least one batch, perhaps empty.
void export_arrow(std::shared_ptr<std::vector<table> const> batches, std::string timezone, arrow_stream& stream);

}  // namespace tripcast::io
