#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <exception>
#include <format>

#include "core/error.h"
#include "io/database.h"
#include "io/table_writer.h"

namespace tripcast::io {
namespace {

// DuckDB pulls the rows from a table function, which reads them off the stream.
struct row_source {
  table_stream& rows;
  run_context const& context;
  std::string task;
  std::size_t next_row = 0;
  std::vector<bool> is_enumerated;  // by column
  std::exception_ptr failure;
};

// Text with few labels goes as an enumeration, which spares DuckDB hashing it. It is stored as text all the same.
bool is_enumerated(column const& values) {
  if (values.type != column_type::text || values.labels->empty() || values.labels->size() > 10'000) return false;
  auto const has_nul = [](std::string const& label) { return label.contains('\0'); };
  return id_pool(*values.labels).size() == values.labels->size() && std::ranges::none_of(*values.labels, has_nul);
}

duckdb_handle enumeration_of(std::vector<std::string> const& labels) {
  std::vector<char const*> names(labels.size());
  std::ranges::transform(labels, names.begin(), &std::string::c_str);
  return duckdb_create_enum_type(names.data(), names.size());
}

void copy_cells(column const& values, bool as_enumeration, std::size_t from, std::size_t count, duckdb_handle vector,
                std::size_t to) {
  void* const data = duckdb_vector_get_data(vector);
  for (std::size_t row = from; row < from + count; ++row, ++to) {
    bool const is_number = values.type == column_type::number;
    if (is_number ? std::isnan(values.numbers[row]) : values.integers[row] == no_integer) {
      duckdb_vector_ensure_validity_writable(vector);
      duckdb_validity_set_row_invalid(duckdb_vector_get_validity(vector), to);
    } else if (is_number) {
      static_cast<double*>(data)[to] = values.numbers[row];
    } else if (as_enumeration && values.labels->size() <= 255) {
      static_cast<std::uint8_t*>(data)[to] = static_cast<std::uint8_t>(values.integers[row]);
    } else if (as_enumeration) {
      static_cast<std::uint16_t*>(data)[to] = static_cast<std::uint16_t>(values.integers[row]);
    } else if (values.type == column_type::text) {
      static_cast<duckdb_string*>(data)[to] = as_duckdb_string((*values.labels)[values.integers[row]]);
    } else if (values.type == column_type::date) {
      static_cast<std::int32_t*>(data)[to] = static_cast<std::int32_t>(values.integers[row]);
    } else {
      static_cast<std::int64_t*>(data)[to] =
          values.integers[row] * (values.type == column_type::integer ? 1 : 1'000'000);
    }
  }
}

void describe_columns(duckdb_handle info) {
  constexpr std::array types{duckdb_type_varchar, duckdb_type_double,    duckdb_type_bigint,
                             duckdb_type_date,    duckdb_type_timestamp, duckdb_type_timestamp_tz};
  for (auto const& values : static_cast<row_source*>(duckdb_bind_get_extra_info(info))->rows.batch()) {
    owned<duckdb_destroy_logical_type> const type(
        is_enumerated(values) ? enumeration_of(*values.labels)
                              : duckdb_create_logical_type(types.at(static_cast<std::size_t>(values.type))));
    duckdb_bind_add_result_column(info, values.name.c_str(), type.handle);
  }
}

void fill_chunk(duckdb_handle info, duckdb_handle chunk) {
  auto& source = *static_cast<row_source*>(duckdb_function_get_extra_info(info));
  try {
    std::size_t filled = 0;
    while (filled < duckdb_vector_size()) {
      auto const& batch = source.rows.batch();
      if (source.next_row == batch[0].size()) {
        source.next_row = 0;
        if (!source.rows.next()) break;
      }
      auto const count = std::min<std::size_t>(duckdb_vector_size() - filled, batch[0].size() - source.next_row);
      for (std::size_t i = 0; i < batch.size(); ++i) {
        copy_cells(batch[i], source.is_enumerated[i], source.next_row, count, duckdb_data_chunk_get_vector(chunk, i),
                   filled);
      }
      source.next_row += count;
      filled += count;
    }
    duckdb_data_chunk_set_size(chunk, filled);
    source.context.progress(source.task, source.rows.share_done());
  } catch (...) {
    source.failure = std::current_exception();
    duckdb_function_set_error(info, "stopped");
  }
}

}  // namespace

void write_parquet(table_stream& rows, std::filesystem::path const& path, session& writing) {
  static std::atomic<int> functions_made = 0;
  auto const function_name = std::format("result_rows_{}", functions_made++);
  auto const name = path.filename().string();
  row_source source{rows, writing.context, "Writing " + name, rows.batch()[0].size()};
  std::ranges::transform(rows.batch(), std::back_inserter(source.is_enumerated), is_enumerated);

  owned<duckdb_destroy_table_function> const function(duckdb_create_table_function());
  duckdb_table_function_set_name(function.handle, function_name.c_str());
  duckdb_table_function_set_extra_info(function.handle, &source, nullptr);
  duckdb_table_function_set_bind(function.handle, describe_columns);
  duckdb_table_function_set_init(function.handle, [](duckdb_handle) {});
  duckdb_table_function_set_function(function.handle, fill_chunk);
  expect(duckdb_register_table_function(connection(writing.engine()).handle, function.handle) == duckdb_success,
         "DuckDB to take a table function");
  // One thread pulls all the rows. A second would only spin, and take a core from the work that makes them.
  auto const set_threads = [&](int count) {
    query(writing.engine(), std::format("SET threads = {}", count), {}, name, "");
  };
  set_threads(1);
  try {
    query(writing.engine(),
          std::format("COPY (FROM {}()) TO ? (FORMAT parquet, COMPRESSION lz4_raw, USE_TMP_FILE false, "
                      "DICTIONARY_SIZE_LIMIT 2048, "
                      "WRITE_BLOOM_FILTER false)",
                      function_name),
          {std::filesystem::absolute(path).string()}, name, "Check the path and the free disk space.")
        .next();
  } catch (error const&) {
    if (source.failure) std::rethrow_exception(source.failure);
    throw;
  }
  set_threads(writing.context.threads);
}

}  // namespace tripcast::io
