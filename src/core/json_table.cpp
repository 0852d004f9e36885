#include "core/json_table.h"

#include <cmath>

namespace tripcast {

table_stream table_of(json const& rows, table columns) {
  for (auto& values : columns) {
    id_pool labels;
    for (auto const& row : rows) {
      auto const cell = row.value(values.name, json());
      if (values.type == column_type::text) {
        values.add_id(cell.is_null() ? no_id : labels.add(cell.get<std::string>()));
      } else if (values.type == column_type::number) {
        values.numbers.push_back(cell.is_null() || std::isinf(cell.get<double>()) ? no_number : cell.get<double>());
      } else {
        values.integers.push_back(cell.is_null() ? no_integer : cell.get<std::int64_t>());
      }
    }
    if (values.type == column_type::text) values.labels = text_column("", labels.names()).labels;
  }
  return table_stream(columns);
}

table columns_like(json const& row) {
  table columns;
  for (auto const& [name, value] : row.items()) {
    columns.push_back({name, value.is_string()           ? column_type::text
                             : value.is_number_integer() ? column_type::integer
                                                         : column_type::number});
  }
  return columns;
}

}  // namespace tripcast
