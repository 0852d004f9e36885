#include "core/table.h"

namespace tripcast {

column text_column(std::string name, std::vector<std::string> labels) {
  return {std::move(name), column_type::text, std::make_shared<std::vector<std::string> const>(std::move(labels))};
}

table_stream::table_stream(table columns, std::size_t parts, std::function<void(table&, std::size_t)> add_part)
    : batch_(std::move(columns)), parts_(parts), add_part_(std::move(add_part)) {}

table_stream::table_stream(table const& rows)
    : table_stream(rows, 1, [rows](table& batch, std::size_t) { batch = rows; }) {}

bool table_stream::next() {
  for (auto& values : batch_) {
    values.numbers.clear();
    values.integers.clear();
  }
  while (part_ < parts_ && batch_[0].size() == 0) add_part_(batch_, part_++);
  rows_ += batch_[0].size();
  return batch_[0].size() > 0;
}

}  // namespace tripcast
