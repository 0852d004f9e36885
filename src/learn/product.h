#pragma once

#include <cstddef>

namespace tripcast::learn {

// A row-major matrix, or the transpose of one. `rows` and `columns` are those of the operand as it is used.
struct operand {
  float const* values;
  std::size_t rows, columns;
  bool is_transposed = false;

  operand transposed() const { return {values, columns, rows, !is_transposed}; }
};

enum class precision {
  single,
  fastest,  // operands are rounded to bfloat16 if the processor multiplies those natively
};

bool has_native_bfloat16();

// result = a b, on oneDNN and on the calling thread alone: callers share work out in blocks of their own.
void multiply(operand a, operand b, float* result, precision wanted);

}  // namespace tripcast::learn
