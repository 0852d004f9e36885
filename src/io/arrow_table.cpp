#include "io/arrow_table.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>
#include <ranges>

#include "core/error.h"
#include "core/text.h"

namespace tripcast::io {
namespace {

constexpr std::size_t arrow_batch_rows = 4096;

std::string_view value_format(arrow_schema const& field) {
  return field.dictionary != nullptr ? field.dictionary->format : field.format;
}

storage storage_for(std::string_view format) {
  if (format.starts_with("ts")) return format.size() > 4 ? storage::instant : storage::clock_time;
  if (format.starts_with("td")) return storage::date;
  if (format == "f" || format == "g" || format.starts_with("d:")) return storage::real;
  return format.size() == 1 && std::string_view("bcCsSiIl").contains(format) ? storage::integer : storage::text;
}

template <typename T>
T const* buffer_of(arrow_array const& array, std::size_t index = 1) {
  return static_cast<T const*>(array.buffers[index]);
}

bool is_set(arrow_array const& array, std::size_t buffer, std::int64_t at) {
  return (buffer_of<std::uint8_t>(array, buffer)[at / 8] >> at % 8 & 1) != 0;
}
bool is_valid(arrow_array const& array, std::int64_t at) {
  return array.null_count == 0 || array.buffers[0] == nullptr || is_set(array, 0, at);
}

// Calls `use` with a function from a place in the array to its whole number.
void with_integers(arrow_array const& array, char format, auto const& use) {
  auto const as = [&]<typename T>(T) {
    use([values = buffer_of<T>(array)](std::int64_t at) { return static_cast<std::int64_t>(values[at]); });
  };
  switch (format) {
    case 'b': return use([&](std::int64_t at) { return std::int64_t{is_set(array, 1, at)}; });
    case 'c': return as(std::int8_t{});
    case 'C': return as(std::uint8_t{});
    case 's': return as(std::int16_t{});
    case 'S': return as(std::uint16_t{});
    case 'i': return as(std::int32_t{});
    case 'I': return as(std::uint32_t{});
    default: return as(std::int64_t{});
  }
}

std::string_view viewed_text(arrow_array const& array, std::int64_t at) {
  auto const* const view =
      buffer_of<std::int32_t>(array) + 4 * at;  // length, then the text or (prefix, buffer, offset)
  return {view[0] <= 12 ? reinterpret_cast<char const*>(view + 1) : buffer_of<char>(array, 2 + view[2]) + view[3],
          static_cast<std::size_t>(view[0])};
}

// The text is the start of `readable`. A short one is copied with what follows it, since a fixed length is quicker.
void put_duckdb_string(std::span<char const> readable, std::size_t size, char* cell) {
  constexpr std::size_t room = sizeof(duckdb_string) - sizeof(std::uint32_t);
  if (size > room || readable.size() < room) {
    auto const value = as_duckdb_string({readable.data(), size});
    std::memcpy(cell, &value, sizeof value);
    return;
  }
  auto const length = static_cast<std::uint32_t>(size);
  std::memcpy(cell, &length, sizeof length);
  std::copy_n(readable.data(), room, cell + sizeof length);
}

// One column of a batch, in the form in which DuckDB gives it.
class arrow_cells {
 public:
  column_view load(arrow_schema const& field, arrow_array const& column, std::int64_t first, std::size_t count,
                   std::string const& table) {
    validity_.assign(count / 64 + 1, ~0ULL);
    places_.resize(count);
    words_.resize(2 * count);
    auto const format = value_format(field);
    auto const& array = field.dictionary != nullptr ? *column.dictionary : column;
    std::ranges::iota(places_, first + column.offset);
    if (format == "n") return std::ranges::fill(validity_, 0), column_view{words_.data(), validity_.data()};
    mark_nulls(column);
    if (field.dictionary != nullptr) {
      with_integers(column, field.format[0], [&](auto const& index) {
        each([&](std::size_t row, std::int64_t at) { places_[row] = index(at) + array.offset; });
      });
      mark_nulls(array);
    }
    if (storage_for(format) != storage::text) {
      load_numbers(array, format);
    } else if (!load_text(array, format)) {
      throw input_error(table, "the column " + in_quotes(field.name) + " has a type that cannot be read",
                        "Make it numbers, text, dates or times with dates.");
    }
    return {words_.data(), has_nulls_ ? validity_.data() : nullptr};
  }

 private:
  void mark_nulls(arrow_array const& array) {
    if (array.null_count == 0) return;
    has_nulls_ = true;
    each([&](std::size_t row, std::int64_t at) {
      validity_[row / 64] ^= std::uint64_t{!is_valid(array, at)} << row % 64;
    });
  }

  void each(auto const& visit) {
    for (std::size_t row = 0; row < places_.size(); ++row) {
      if (!has_nulls_ || (validity_[row / 64] >> row % 64 & 1) != 0) visit(row, places_[row]);
    }
  }

  void load_numbers(arrow_array const& array, std::string_view format) {
    auto const fill = [&](auto const& value_at) {
      each([&](std::size_t row, std::int64_t at) {
        auto const value = value_at(at);
        std::memcpy(&words_[row], &value, sizeof words_[row]);
      });
    };
    if (format == "g") return fill([&](auto at) { return buffer_of<double>(array)[at]; });
    if (format == "f") return fill([&](auto at) { return double{buffer_of<float>(array)[at]}; });
    if (format.starts_with("d:")) {
      auto const parts = split(format, ',');
      std::size_t const bytes = parts.size() > 2 ? std::stoul(parts[2]) / 8 : 16;
      return fill([&, unit = std::pow(10.0, std::stoi(parts.at(1)))](auto at) {
        auto const* const limbs = buffer_of<std::int32_t>(array) + at * bytes / 4;
        auto const top = bytes / 4 - 1;
        long double value = limbs[top];
        for (auto k = top; k-- > 0;) value = value * 0x1p32L + static_cast<std::uint32_t>(limbs[k]);
        return static_cast<double>(value / unit);
      });
    }
    if (format[0] != 't') return with_integers(array, format[0], fill);
    std::int64_t const microseconds = format[2] == 'D'   ? 86'400'000'000
                                      : format[2] == 's' ? 1'000'000
                                      : format[2] == 'm' ? 1000
                                                         : 1,
                       parts = format[2] == 'n' ? 1000 : 1;
    with_integers(array, format[2] == 'D' ? 'i' : 'l', [&](auto const& ticks) {
      fill([&, most = std::numeric_limits<std::int64_t>::max() / microseconds](auto at) {
        return std::clamp(ticks(at), -most, most) * microseconds / parts;
      });
    });
  }

  bool load_text(arrow_array const& array, std::string_view format) {
    auto* const cells = reinterpret_cast<char*>(words_.data());
    auto const fill = [&](auto const& text_at) {
      each([&](std::size_t row, std::int64_t at) {
        std::string_view const text = text_at(at);
        put_duckdb_string(text, text.size(), cells + row * sizeof(duckdb_string));
      });
      return true;
    };
    auto const between = [&](auto const* offsets) {
      char const* const bytes = buffer_of<char>(array, 2);
      auto const end = offsets[array.offset + array.length];
      each([&](std::size_t row, std::int64_t at) {
        put_duckdb_string({bytes + offsets[at], bytes + end}, offsets[at + 1] - offsets[at],
                          cells + row * sizeof(duckdb_string));
      });
      return true;
    };
    if (format == "u") return between(buffer_of<std::int32_t>(array));
    if (format == "U") return between(buffer_of<std::int64_t>(array));
    if (format == "vu") return fill([&](auto at) { return viewed_text(array, at); });
    spelled_.clear();
    if (format == "L")
      return fill([&](auto at) -> std::string_view {
        return spelled_.emplace_back(std::to_string(buffer_of<std::uint64_t>(array)[at]));
      });
    return false;
  }

  std::vector<std::int64_t> places_;
  std::vector<std::uint64_t> validity_, words_;
  std::deque<std::string> spelled_;
  bool has_nulls_ = false;
};

class arrow_batches : public cell_batches {
 public:
  arrow_batches(std::string const& name, arrow_schema const& schema,
                std::deque<arrow_owned<arrow_array>> const& batches, std::vector<std::size_t> columns)
      : name_(name),
        schema_(schema),
        batches_(batches),
        columns_(std::move(columns)),
        cells_(columns_.size()),
        views_(columns_.size()) {}

  bool next() override {
    for (first_ += static_cast<std::int64_t>(size_); batch_ < batches_.size() && first_ == batches_[batch_].length;
         first_ = 0)
      ++batch_;
    size_ = batch_ < batches_.size() ? std::min<std::size_t>(arrow_batch_rows, batches_[batch_].length - first_) : 0;
    for (std::size_t i = 0; i < columns_.size() && size_ > 0; ++i)
      views_[i] = cells_[i].load(*schema_.children[columns_[i]], *batches_[batch_].children[columns_[i]],
                                 first_ + batches_[batch_].offset, size_, name_);
    return size_ > 0;
  }
  std::size_t size() const override { return size_; }
  column_view column(std::size_t index) const override { return views_[index]; }

 private:
  std::string const& name_;
  arrow_schema const& schema_;
  std::deque<arrow_owned<arrow_array>> const& batches_;
  std::vector<std::size_t> columns_;
  std::vector<arrow_cells> cells_;
  std::vector<column_view> views_;
  std::size_t batch_ = 0, size_ = 0;
  std::int64_t first_ = 0;
};

}  // namespace

arrow_table::arrow_table(arrow_stream& stream, std::string name) : name_(std::move(name)) {
  auto const check = [&](int status) {
    char const* const cause = status != 0 ? stream.get_last_error(&stream) : nullptr;
    if (status != 0)
      throw input_error(name_, std::string("its Arrow stream failed: ") + (cause != nullptr ? cause : ""), "");
  };
  check(stream.get_schema(&stream, &schema_));
  if (std::string_view(schema_.format) != "+s")
    throw call_error(name_ + " is one column, not a table", "Give a data frame.");
  do check(stream.get_next(&stream, &batches_.emplace_back()));
  while (batches_.back().release != nullptr);
  batches_.pop_back();
}

text_row arrow_table::header() const {
  return {std::from_range, std::span(schema_.children, schema_.child_count) | std::views::transform([](auto* field) {
                             return std::string(field->name != nullptr ? trimmed(field->name) : "");
                           })};
}

std::vector<storage> arrow_table::storages() const {
  return {std::from_range, std::span(schema_.children, schema_.child_count) |
                               std::views::transform([](auto* field) { return storage_for(value_format(*field)); })};
}

std::size_t arrow_table::rows() const {
  return std::ranges::fold_left(batches_ | std::views::transform(&arrow_array::length), 0UZ, std::plus{});
}

std::string arrow_table::timezone() const {
  for (auto const* field : std::span(schema_.children, schema_.child_count)) {
    auto const format = value_format(*field);
    if (storage_for(format) == storage::instant && format.contains('/') && !format.ends_with("UTC"))
      return std::string(format.substr(4));
  }
  return "";
}

std::unique_ptr<cell_batches> arrow_table::select(std::vector<std::size_t> const& columns) const {
  return std::make_unique<arrow_batches>(name_, schema_, batches_, columns);
}

}  // namespace tripcast::io
