#pragma once

#include <cstdint>
#include <deque>
#include <future>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/run_context.h"
#include "io/duckdb_api.h"

namespace tripcast::io {

// Owns one DuckDB object.
template <void (*Destroy)(duckdb_handle*)>
struct owned {
  duckdb_handle handle = nullptr;

  explicit owned(duckdb_handle taken = nullptr) : handle(taken) {}
  owned(owned const&) = delete;
  owned& operator=(owned const&) = delete;
  ~owned() { Destroy(&handle); }
};

// An empty in-memory DuckDB that loads no extension, and so cannot reach the network.
class database {
 public:
  explicit database(run_context const& context);
  duckdb_handle handle() const { return database_.handle; }

 private:
  owned<duckdb_close> database_;
};

struct connection : owned<duckdb_disconnect> {
  explicit connection(database const& engine);
};

// One column of a query's current batch.
struct column_view {
  void const* data = nullptr;
  std::uint64_t const* validity = nullptr;

  bool is_null(std::size_t row) const { return validity != nullptr && (validity[row / 64] >> row % 64 & 1) == 0; }
  std::int64_t integer(std::size_t row) const { return static_cast<std::int64_t const*>(data)[row]; }
  double real(std::size_t row) const { return static_cast<double const*>(data)[row]; }
  // Empty if null.
  std::string_view text(std::size_t row) const {
    if (is_null(row)) return {};
    auto const& value = static_cast<duckdb_string const*>(data)[row];
    return {value.length <= 12 ? reinterpret_cast<char const*>(&value) + sizeof value.length : value.pointer,
            value.length};
  }
};

// The text must outlive it, if it is long.
inline duckdb_string as_duckdb_string(std::string_view text) {
  duckdb_string value{.length = static_cast<std::uint32_t>(text.size())};
  bool const is_inline = text.size() <= 12;
  text.copy(reinterpret_cast<char*>(&value) + sizeof value.length, is_inline ? text.size() : 4);
  if (!is_inline) value.pointer = text.data();
  return value;
}

class cell_batches {
 public:
  virtual ~cell_batches() = default;
  virtual bool next() = 0;
  virtual std::size_t size() const = 0;
  virtual column_view column(std::size_t index) const = 0;
};

// A running statement whose rows come in batches. Users' text goes in `parameters`, never in `sql`.
class query : public cell_batches {
 public:
  // Errors name `file` and end with `remedy`.
  query(database const& engine, std::string const& sql, std::vector<std::string> const& parameters, std::string file,
        std::string remedy);

  bool next() override;
  std::size_t size() const override { return duckdb_data_chunk_get_size(chunks_.front().handle); }
  column_view column(std::size_t index) const override;

  // From now on, another thread fetches this many batches while the caller works on those before.
  void read_ahead(std::size_t batches) { batches_ahead_ = batches; }

 private:
  using chunks = std::deque<owned<duckdb_destroy_data_chunk>>;
  // A null one comes last, if the rows have ended.
  chunks fetch() const;

  struct owned_result {
    duckdb_result value{};
    ~owned_result() { duckdb_destroy_result(&value); }
  };
  [[noreturn]] void fail(char const* message) const;

  std::string file_, remedy_;
  connection connection_;
  owned<duckdb_destroy_prepare> statement_;
  owned_result result_;
  std::size_t batches_ahead_ = 0;
  chunks chunks_;               // the current one first
  std::future<chunks> coming_;  // last, so that it ends before the result does
};

}  // namespace tripcast::io
