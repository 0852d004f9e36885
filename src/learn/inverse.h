#pragma once

#include "learn/rows.h"

namespace tripcast::learn {

// Of a symmetric matrix that is positive definite.
input_matrix inverse_of(input_matrix const& square);

}  // namespace tripcast::learn
