#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <string>
#include <vector>

#include "core/ids.h"

namespace tripcast {

enum class column_type { text, number, integer, date, clock_time, instant };

constexpr double no_number = std::numeric_limits<double>::quiet_NaN();
constexpr std::int64_t no_integer = std::numeric_limits<std::int64_t>::min();

// One column of a result. Numbers are in `numbers`; every other type is in `integers`, text as indices into `labels`.
struct column {
  std::string name;
  column_type type = column_type::number;
  std::shared_ptr<std::vector<std::string> const> labels;
  std::vector<double> numbers;
  std::vector<std::int64_t> integers;

  std::size_t size() const { return type == column_type::number ? numbers.size() : integers.size(); }
  void add_id(id_index index) { integers.push_back(index == no_id ? no_integer : index); }
};

using table = std::vector<column>;

column text_column(std::string name, std::vector<std::string> labels);

// A result that comes in batches, so that it need never be in memory whole.
class table_stream {
 public:
  // `add_part(batch, i)` appends the rows of part i to the emptied columns; it is called for 0 .. parts - 1 in turn.
  table_stream(table columns, std::size_t parts, std::function<void(table&, std::size_t)> add_part);
  // A table that is already whole.
  explicit table_stream(table const& rows);

  // Moves on to the next batch that has rows.
  bool next();
  table const& batch() const { return batch_; }
  std::size_t rows_so_far() const { return rows_; }
  double share_done() const { return static_cast<double>(part_) / static_cast<double>(parts_); }

 private:
  table batch_;
  std::size_t parts_, part_ = 0, rows_ = 0;
  std::function<void(table&, std::size_t)> add_part_;
};

}  // namespace tripcast
