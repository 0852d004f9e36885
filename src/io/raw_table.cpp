#include "io/raw_table.h"

#include <algorithm>
#include <array>
#include <format>
#include <map>
#include <numeric>
#include <utility>

#include "core/error.h"
#include "core/files.h"
#include "core/text.h"
#include "io/arrow_table.h"
#include "io/format_library.h"

namespace tripcast::io {
namespace {

constexpr std::size_t head_rows = 400, head_bytes = 1 << 21, most_columns = 20'000;

std::string first_bytes(std::filesystem::path const& path, std::size_t count) {
  std::string bytes(std::min<std::size_t>(count, std::filesystem::file_size(path)), '\0');
  bytes.resize(binary_file(path, "rb").read(bytes.data(), bytes.size()));
  return bytes;
}

// DuckDB takes every path for a pattern.
std::string literal_pattern(std::filesystem::path const& path) {
  std::string pattern;
  for (char const c : std::filesystem::absolute(path).string()) {
    pattern += c == '[' || c == '*' || c == '?' ? std::string{'[', c, ']'} : std::string{c};
  }
  return pattern;
}

// The first lines that are not empty, without their quoted parts.
struct line_sample {
  std::vector<std::string> lines;
  std::size_t bytes = 0;
};

line_sample sample_lines(std::string_view text) {
  line_sample sample;
  std::string line;
  bool is_quoted = false;
  for (; sample.bytes < text.size() && sample.lines.size() < head_rows; ++sample.bytes) {
    char const c = text[sample.bytes];
    if (c == '"' && (is_quoted || line.empty() || !(is_letter(line.back()) || is_digit(line.back())))) {
      is_quoted = !is_quoted;
      line += is_quoted ? "\"" : "";
    } else if (!is_quoted && c != '\n' && c != '\r') {
      line += c;
    } else if (!is_quoted && !line.empty()) {
      sample.lines.push_back(std::exchange(line, {}));
    }
  }
  if (!line.empty()) sample.lines.push_back(line);
  return sample;
}

// The separator that splits the most lines into the same number of fields. DuckDB's own guess is thrown by titles.
char choose_separator(std::vector<std::string> const& lines) {
  char best = ',';
  std::size_t best_agreement = 0;
  for (char const candidate : {'\t', ';', '|', ',', ' '}) {
    if (candidate == ' ' && best_agreement > 0) break;
    std::map<std::ptrdiff_t, std::size_t> lines_with;
    for (auto const& line : lines) ++lines_with[std::ranges::count(line, candidate)];
    if (2 * lines_with[0] > lines.size() + (lines.size() < 12 ? 6 : 0)) continue;  // a short table may be half title
    for (auto const& [count, agreement] : lines_with) {
      bool const is_plausible = candidate == ' ' ? count >= 2 && 10 * agreement >= 9 * lines.size() : count >= 1;
      if (is_plausible && agreement > best_agreement) std::tie(best, best_agreement) = std::pair(candidate, agreement);
    }
  }
  return best;
}

storage storage_named(std::string_view type) {
  if (type.ends_with(']') || type.starts_with("STRUCT") || type.starts_with("MAP")) return storage::text;
  if (type == "TIMESTAMP WITH TIME ZONE") return storage::instant;
  if (type.starts_with("TIMESTAMP")) return storage::clock_time;
  if (type == "DATE") return storage::date;
  if (type == "FLOAT" || type == "DOUBLE" || type.starts_with("DECIMAL")) return storage::real;
  constexpr std::array whole{"BOOLEAN", "TINYINT",  "SMALLINT",  "INTEGER",
                             "BIGINT",  "UTINYINT", "USMALLINT", "UINTEGER"};
  return std::ranges::find(whole, type) != whole.end() ? storage::integer : storage::text;
}

}  // namespace

raw_table::raw_table(std::filesystem::path const& path, session& reading) : session_(reading), name_(path.string()) {
  if (auto const* const own = reading.held<std::shared_ptr<arrow_table const>>(name_)) {
    held_ = *own, head_ = {held_->header()}, storage_ = held_->storages(), expected_rows_ = held_->rows();
    return;
  }
  if (is_held_name(name_))
    throw call_error(name_ + " is not a table", "Give a path, or a pandas, Polars or Arrow table.");
  require_file(path);
  auto& context = reading.context;
  context.files_read.insert(path);
  auto const magic = first_bytes(path, 4);
  if (magic == "PAR1") {
    pattern_ = literal_pattern(path);
    open_parquet();
    return;
  }
  if (magic == "PK\3\4") {
    text_.emplace(context, formats().sheet_as_csv(path, reading.options.sheet));
  } else {
    text_.emplace(path, context);
    if (!text_->encoding().empty()) notes_.push_back("read as " + text_->encoding());
    separator_ = '\0';
  }
  pattern_ = literal_pattern(text_->path());
  open_text();
}

void raw_table::open_text() {
  auto const sample = sample_lines(first_bytes(text_->path(), head_bytes));
  if (sample.lines.empty()) throw input_error(name_, "the file is empty", "Check that this is the right file.");
  if (separator_ == '\0') separator_ = choose_separator(sample.lines);
  expected_rows_ = std::filesystem::file_size(text_->path()) * sample.lines.size() / sample.bytes;

  std::size_t separators = 0;
  for (auto const& line : sample.lines) {
    separators = std::max<std::size_t>(separators, std::ranges::count(line, separator_));
    if (separator_ == ' ' && (line.starts_with(' ') || line.contains("  "))) {
      throw input_error(name_, "its columns are lined up with runs of spaces", "Save it with commas or tabs.");
    }
  }
  if (separators >= most_columns) throw input_error(name_, "it has over 20,000 columns", "Save it as a long table.");
  storage_.assign(separators + 2, storage::text);  // the spare column shows rows that are too long

  std::string types;
  for (std::size_t i = 0; i < width(); ++i) types += std::format("c{}: 'VARCHAR',", i);
  from_ = std::format(
      "read_csv(?, delim = '{}', quote = '\"', escape = '\"', header = false, auto_detect = false, columns = {{{}}},"
      " null_padding = true, strict_mode = false, parallel = false, hive_partitioning = false, compression = 'none',"
      " buffer_size = 4194304)",
      separator_, types);
  for (auto rows = run(std::format("SELECT * FROM {} LIMIT {}", from_, head_rows)); rows->next();) {
    auto const first = head_.size();
    head_.resize(first + rows->size());
    for (std::size_t column = 0; column < width(); ++column) {
      auto const cells = rows->column(column);
      for (std::size_t row = 0; row < rows->size(); ++row) head_[first + row].emplace_back(trimmed(cells.text(row)));
    }
  }
}

void raw_table::open_parquet() {
  from_ = "read_parquet(?, hive_partitioning = false)";
  head_.emplace_back();
  for (auto columns = run("DESCRIBE SELECT * FROM " + from_); columns->next();) {
    for (std::size_t i = 0; i < columns->size(); ++i) {
      head_[0].emplace_back(columns->column(0).text(i));
      storage_.push_back(storage_named(columns->column(1).text(i)));
    }
  }
  auto const counts = run("SELECT num_rows FROM parquet_file_metadata(?)");
  if (counts->next()) expected_rows_ = counts->column(0).integer(0);
}

std::unique_ptr<query> raw_table::run(std::string const& sql) const {
  return std::make_unique<query>(session_.engine(), sql, std::vector{pattern_}, name_, "Check that the file is whole.");
}

std::unique_ptr<cell_batches> raw_table::select(std::vector<std::size_t> const& columns,
                                                std::size_t skipped_rows) const {
  if (held_) return held_->select(columns);
  constexpr std::array sql_types{"VARCHAR", "BIGINT", "DOUBLE", "TIMESTAMP", "TIMESTAMPTZ", "TIMESTAMP"};
  std::vector<std::string> terms;
  terms.reserve(columns.size());
  for (auto const column : columns) {
    terms.push_back(std::format("#{}::{}", column + 1, sql_types.at(static_cast<std::size_t>(storage_[column]))));
  }
  auto const offset = skipped_rows > 0 ? std::format(" OFFSET {}", skipped_rows) : "";
  auto rows = run(std::format("SELECT {} FROM {}{}", join(terms, ", "), from_, offset));
  constexpr std::size_t columns_ahead = 160;  // of batches, which bounds the memory
  if (session_.context.threads > 1) rows->read_ahead(columns_ahead / columns.size());
  return rows;
}

}  // namespace tripcast::io
