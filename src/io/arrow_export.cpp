#include <cerrno>
#include <cmath>
#include <cstring>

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

void export_column(column const& values, arrow_array& out) {
  auto own = std::make_unique<column_buffers>(std::vector<std::uint8_t>(values.size() / 8 + 1, 255),
                                              std::vector<std::int64_t>(values.size() + 1));
  std::int64_t nulls = 0;
  for (std::size_t row = 0; row < values.size(); ++row) {
    bool const is_null =
        values.type == column_type::number ? std::isnan(values.numbers[row]) : values.integers[row] == no_integer;
    if (is_null) own->validity[row / 8] ^= 1 << row % 8, ++nulls;
    if (values.type == column_type::text) {
      if (!is_null) own->text += (*values.labels)[values.integers[row]];
      own->values[row + 1] = std::ssize(own->text);
    } else if (values.type == column_type::number) {
      std::memcpy(&own->values[row], &values.numbers[row], sizeof(double));
    } else if (values.type == column_type::date) {
      std::memcpy(reinterpret_cast<char*>(own->values.data()) + 4 * row, &values.integers[row], 4);
    } else if (!is_null) {
      own->values[row] = values.integers[row] * (values.type == column_type::integer ? 1 : 1'000'000);
    }
  }
  own->pointers = {own->validity.data(), own->values.data(), own->text.data()};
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
  for (auto const& values : batch) export_column(values, columns->add());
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
