#pragma once

// The part of DuckDB's stable C API that we call. The packaged library comes without its header.

#include <cstdint>

extern "C" {

struct duckdb_opaque;
using duckdb_handle = duckdb_opaque*;  // every object but a result is a pointer
using duckdb_index = std::uint64_t;

enum duckdb_state { duckdb_success = 0, duckdb_failure = 1 };
enum duckdb_type {
  duckdb_type_bigint = 5,
  duckdb_type_double = 11,
  duckdb_type_timestamp = 12,
  duckdb_type_date = 13,
  duckdb_type_varchar = 17,
  duckdb_type_timestamp_tz = 31,
};

struct duckdb_result {
  duckdb_index unused_counts[3];
  void* unused_pointers[2];
  void* internal;
};

// Up to 12 bytes follow the length in place; longer text keeps its first 4 there, then a pointer.
struct duckdb_string {
  std::uint32_t length;
  char start[4];
  char const* pointer;
};

void duckdb_free(void*);
duckdb_state duckdb_create_config(duckdb_handle* config);
duckdb_state duckdb_set_config(duckdb_handle config, char const* name, char const* value);
void duckdb_destroy_config(duckdb_handle* config);
duckdb_state duckdb_open_ext(char const* path, duckdb_handle* database, duckdb_handle config, char** error);
void duckdb_close(duckdb_handle* database);
duckdb_state duckdb_connect(duckdb_handle database, duckdb_handle* connection);
void duckdb_disconnect(duckdb_handle* connection);

duckdb_state duckdb_prepare(duckdb_handle connection, char const* sql, duckdb_handle* statement);
char const* duckdb_prepare_error(duckdb_handle statement);
void duckdb_destroy_prepare(duckdb_handle* statement);
duckdb_state duckdb_bind_varchar(duckdb_handle statement, duckdb_index parameter, char const* value);
duckdb_state duckdb_execute_prepared_streaming(duckdb_handle statement, duckdb_result* result);
char const* duckdb_result_error(duckdb_result* result);
void duckdb_destroy_result(duckdb_result* result);

duckdb_handle duckdb_fetch_chunk(duckdb_result result);
void duckdb_destroy_data_chunk(duckdb_handle* chunk);
duckdb_index duckdb_vector_size();
duckdb_index duckdb_data_chunk_get_size(duckdb_handle chunk);
void duckdb_data_chunk_set_size(duckdb_handle chunk, duckdb_index size);
duckdb_handle duckdb_data_chunk_get_vector(duckdb_handle chunk, duckdb_index column);
void* duckdb_vector_get_data(duckdb_handle vector);
std::uint64_t* duckdb_vector_get_validity(duckdb_handle vector);
void duckdb_vector_ensure_validity_writable(duckdb_handle vector);
void duckdb_validity_set_row_invalid(std::uint64_t* validity, duckdb_index row);

duckdb_handle duckdb_create_enum_type(char const** names, std::uint64_t count);
duckdb_handle duckdb_create_logical_type(duckdb_type type);
void duckdb_destroy_logical_type(duckdb_handle* type);
duckdb_handle duckdb_create_table_function();
void duckdb_destroy_table_function(duckdb_handle* function);
void duckdb_table_function_set_name(duckdb_handle function, char const* name);
void duckdb_table_function_set_extra_info(duckdb_handle function, void* extra, void (*destroy)(void*));
void duckdb_table_function_set_bind(duckdb_handle function, void (*bind)(duckdb_handle info));
void duckdb_table_function_set_init(duckdb_handle function, void (*init)(duckdb_handle info));
void duckdb_table_function_set_function(duckdb_handle function, void (*fill)(duckdb_handle info, duckdb_handle chunk));
duckdb_state duckdb_register_table_function(duckdb_handle connection, duckdb_handle function);
void* duckdb_bind_get_extra_info(duckdb_handle info);
void duckdb_bind_add_result_column(duckdb_handle info, char const* name, duckdb_handle type);
void* duckdb_function_get_extra_info(duckdb_handle info);
void duckdb_function_set_error(duckdb_handle info, char const* error);
}
