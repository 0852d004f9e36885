#include "learn/inverse.h"

#include <Eigen/Cholesky>

#include "learn/product.h"

namespace tripcast::learn {
namespace {

using block = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

// Sizes are multiples of this, since oneDNN prepares each shape of product anew.
constexpr Eigen::Index tile = 32;

operand as_operand(block const& matrix) {
  return {matrix.data(), static_cast<std::size_t>(matrix.rows()), static_cast<std::size_t>(matrix.cols())};
}

block times(operand a, operand b) {
  block result(a.rows, b.columns);
  multiply(a, b, result.data(), precision::single);
  return result;
}

// The inverse of the lower Cholesky factor. Taking it by halves leaves nearly all the work to large products.
block inverse_root(block const& square) {
  auto const size = square.rows(), first = size / tile / 2 * tile, rest = size - first;
  if (size <= tile) return square.llt().matrixL().solve(block::Identity(size, size));
  block const top = inverse_root(square.topLeftCorner(first, first)), below = square.bottomLeftCorner(rest, first);
  block const factor = times(as_operand(below), as_operand(top).transposed());
  block const bottom =
      inverse_root(square.bottomRightCorner(rest, rest) - times(as_operand(factor), as_operand(factor).transposed()));
  block const partial = times(as_operand(factor), as_operand(top));
  block root(size, size);
  root << top, block::Zero(first, rest), -times(as_operand(bottom), as_operand(partial)), bottom;
  return root;
}

}  // namespace

input_matrix inverse_of(input_matrix const& square) {
  auto const size = static_cast<Eigen::Index>(square.rows), padded_size = (size / tile + 1) * tile;
  block padded = block::Identity(padded_size, padded_size);
  padded.topLeftCorner(size, size) = block::Map(square.values.data(), size, size);
  block const root = inverse_root(padded);
  input_matrix inverse(square.rows, square.rows);
  block::Map(inverse.values.data(), size, size) =
      times(as_operand(root).transposed(), as_operand(root)).topLeftCorner(size, size);
  return inverse;
}

}  // namespace tripcast::learn
