#pragma once

// The structures of the Arrow C data and stream interfaces.

#include <cstdint>

namespace tripcast::io {

struct arrow_schema {
  char const *format, *name, *metadata;
  std::int64_t flags, child_count;
  arrow_schema **children, *dictionary;
  void (*release)(arrow_schema*);
  void* owner;
};

struct arrow_array {
  std::int64_t length, null_count, offset, buffer_count, child_count;
  void const** buffers;
  arrow_array **children, *dictionary;
  void (*release)(arrow_array*);
  void* owner;
};

struct arrow_stream {
  int (*get_schema)(arrow_stream*, arrow_schema*);
  int (*get_next)(arrow_stream*, arrow_array*);
  char const* (*get_last_error)(arrow_stream*);
  void (*release)(arrow_stream*);
  void* owner;
};

// One of those, released when it goes.
template <typename Struct>
struct arrow_owned : Struct {
  arrow_owned() : Struct{} {}
  arrow_owned(arrow_owned const&) = delete;
  arrow_owned& operator=(arrow_owned const&) = delete;
  ~arrow_owned() {
    if (this->release != nullptr) this->release(this);
  }
};

}  // namespace tripcast::io
