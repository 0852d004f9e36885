#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstring>
#include <ranges>

#include "io/arrow_table.h"

namespace tripcast::io {
namespace {

template <typename Owner, typename Struct>
void release_owned(Struct* exported) {
  delete static_cast<Owner*>(exported->owner);
  exported->release = nullptr;
}

template <typename Struct>
struct children_of {
  std::deque<arrow_owned<Struct>> children;
  std::vector<Struct*> pointers;

  Struct& add() { return *pointers.emplace_back(&children.emplace_back()); }
};

struct field_text {
  std::string format, name;
};

struct column_buffers {
  std::shared_ptr<column const> source;  // whose numbers are lent, not copied
  std::vector<std::uint8_t> validity;
  std::vector<std::int64_t> values;  // or, for text, offsets
  std::string text;
  std::array<void const*, 3> pointers{};
};

struct exported_result {
  std::shared_ptr<std::vector<table> const> batches;
  std::string timezone;
  std::size_t next = 0;
};

void spell_labels(column const& values, column_buffers& own) {
  auto const label = [&](std::int64_t index) {
    return index == no_integer ? std::string_view() : std::string_view((*values.labels)[index]);
  };
  own.values.reserve(values.size() + 1);
  own.values.push_back(0);
  for (auto const index : values.integers) own.values.push_back(own.values.back() + std::ssize(label(index)));
  own.text.resize_and_overwrite(own.values.back(), [&](char* next, std::size_t size) {
    for (auto const index : values.integers) next = std::ranges::copy(label(index), next).out;
    return size;
  });
}

// Arrow's buffer of values or, for text, of offsets.
void const* main_buffer(column const& values, column_buffers& own) {
  if (values.type == column_type::number) return values.numbers.data();
  if (values.type == column_type::integer) return values.integers.data();
  if (values.type == column_type::text) return spell_labels(values, own), own.values.data();
  own.values.resize(values.size());
  for (auto const& [row, value] : values.integers | std::views::enumerate) {
    if (values.type == column_type::date) {
      std::memcpy(reinterpret_cast<char*>(own.values.data()) + 4 * row, &value, 4);
    } else if (value != no_integer) {
      own.values[row] = value * 1'000'000;
    }
  }
  return own.values.data();
}

void export_column(std::shared_ptr<column const> const& source, arrow_array& out) {
  auto const& values = *source;
  auto own = std::make_unique<column_buffers>(source, std::vector<std::uint8_t>(values.size() / 8 + 1, 255));
  std::int64_t nulls = 0;
  for (std::size_t row = 0; row < values.size(); ++row) {
    bool const is_null =
        values.type == column_type::number ? std::isnan(values.numbers[row]) : values.integers[row] == no_integer;
    if (is_null) own->validity[row / 8] ^= 1 << row % 8, ++nulls;
  }
  own->pointers = {own->validity.data(), main_buffer(values, *own), own->text.data()};
  out = {.length = static_cast<std::int64_t>(values.size()),
         .null_count = nulls,
         .buffer_count = values.type == column_type::text ? 3 : 2,
         .buffers = own->pointers.data(),
         .release = release_owned<column_buffers>,
         .owner = own.release()};
}

int export_schema(arrow_stream* stream, arrow_schema* out) try {
  constexpr std::int64_t nullable = 2;
  auto const& result = *static_cast<exported_result*>(stream->owner);
  std::array<std::string, 6> const formats{"U", "g", "l", "tdD", "tsu:", "tsu:" + result.timezone};
  auto fields = std::make_unique<children_of<arrow_schema>>();
  for (auto const& values : result.batches->at(0)) {
    auto& field = fields->add();
    auto* const text = new field_text{formats.at(static_cast<std::size_t>(values.type)), values.name};
    field = {.format = text->format.c_str(),
             .name = text->name.c_str(),
             .flags = nullable,
             .release = release_owned<field_text>,
             .owner = text};
  }
  *out = {.format = "+s",
          .name = "",
          .child_count = std::ssize(fields->pointers),
          .children = fields->pointers.data(),
          .release = release_owned<children_of<arrow_schema>>,
          .owner = fields.release()};
  return 0;
} catch (std::bad_alloc const&) {
  return ENOMEM;
}

int export_batch(arrow_stream* stream, arrow_array* out) try {
  static void const* no_validity = nullptr;
  auto& result = *static_cast<exported_result*>(stream->owner);
  *out = {};
  if (result.next == result.batches->size()) return 0;
  auto const& batch = (*result.batches)[result.next++];
  auto columns = std::make_unique<children_of<arrow_array>>();
  for (auto const& values : batch) export_column({result.batches, &values}, columns->add());
  *out = {.length = static_cast<std::int64_t>(batch[0].size()),
          .buffer_count = 1,
          .child_count = std::ssize(batch),
          .buffers = &no_validity,
          .children = columns->pointers.data(),
          .release = release_owned<children_of<arrow_array>>,
          .owner = columns.release()};
  return 0;
} catch (std::bad_alloc const&) {
  return ENOMEM;
}

}  // namespace

void export_arrow(std::shared_ptr<std::vector<table> const> batches, std::string timezone, arrow_stream& stream) {
  stream = {export_schema, export_batch, [](arrow_stream*) { return "out of memory"; }, release_owned<exported_result>,
            new exported_result{std::move(batches), std::move(timezone)}};
}

}  // namespace tripcast::io
