#include "io/database.h"

#include "core/error.h"
#include "core/text.h"

namespace tripcast::io {

database::database(run_context const& context) {
  owned<duckdb_destroy_config> config;
  duckdb_create_config(&config.handle);
  auto const threads = std::to_string(context.threads);
  for (auto const& [name, value] : {std::pair{"threads", threads.c_str()},
                                    {"autoinstall_known_extensions", "false"},
                                    {"autoload_known_extensions", "false"},
                                    {"enable_external_file_cache", "false"},
                                    {"temp_directory", ""}}) {
    expect(duckdb_set_config(config.handle, name, value) == duckdb_success, "DuckDB to know its settings");
  }
  expect(duckdb_open_ext(nullptr, &database_.handle, config.handle, nullptr) == duckdb_success, "DuckDB to start");
}

connection::connection(database const& engine) {
  expect(duckdb_connect(engine.handle(), &handle) == duckdb_success, "DuckDB to connect");
}

query::query(database const& engine, std::string const& sql, std::vector<std::string> const& parameters,
             std::string file, std::string remedy)
    : file_(std::move(file)), remedy_(std::move(remedy)), connection_(engine) {
  if (duckdb_prepare(connection_.handle, sql.c_str(), &statement_.handle) != duckdb_success) {
    fail(duckdb_prepare_error(statement_.handle));
  }
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    if (duckdb_bind_varchar(statement_.handle, i + 1, parameters[i].c_str()) != duckdb_success) {
      throw input_error(file_, "the file's name is not UTF-8", "Rename it.");
    }
  }
  if (duckdb_execute_prepared_streaming(statement_.handle, &result_.value) != duckdb_success) {
    fail(duckdb_result_error(&result_.value));
  }
}

query::chunks query::fetch() const {
  chunks found;
  for (std::size_t i = 0; i <= batches_ahead_; ++i) {
    found.emplace_back().handle = duckdb_fetch_chunk(result_.value);
    if (found.back().handle == nullptr) break;
  }
  return found;
}

bool query::next() {
  if (!chunks_.empty()) chunks_.pop_front();
  if (chunks_.empty()) {
    chunks_ = coming_.valid() ? coming_.get() : fetch();
    if (batches_ahead_ > 0 && chunks_.back().handle != nullptr)
      coming_ = std::async(std::launch::async, [this] { return fetch(); });
  }
  if (chunks_.front().handle != nullptr) return true;
  if (char const* message = duckdb_result_error(&result_.value)) fail(message);
  return false;
}

column_view query::column(std::size_t index) const {
  auto* const vector = duckdb_data_chunk_get_vector(chunks_.front().handle, index);
  return {duckdb_vector_get_data(vector), duckdb_vector_get_validity(vector)};
}

void query::fail(char const* message) const {
  // The later lines advise on options of DuckDB's that our users cannot set.
  std::vector<std::string> lines;
  for (auto const& line : split(message != nullptr ? message : "unknown fault", '\n')) {
    if (line.empty() || line.starts_with("Possible")) break;
    if (!line.starts_with("Original Line")) lines.push_back(line.substr(0, 200));
  }
  auto cause = join(lines, "; ");
  if (cause.ends_with('.')) cause.pop_back();
  throw input_error(file_, cause, remedy_);
}

}  // namespace tripcast::io
