#pragma once

#include <cstdint>
#include <vector>

namespace tripcast::learn {

struct sparse_entry {
  std::uint32_t input;
  float value;
};

// The inputs of one example that are not zero, each once.
using sparse_row = std::vector<sparse_entry>;

}  // namespace tripcast::learn
