#include "learn/components.h"

#include <Eigen/Eigenvalues>
#include <Eigen/QR>
#include <algorithm>
#include <cmath>

#include "core/parallel.h"
#include "core/random.h"
#include "learn/product.h"

namespace tripcast::learn {

void gram_matrix::add(input_matrix const& block, run_context const& context) {
  if (block.columns == 0) return;
  parallel_blocks(context, block.rows, 128, [&](std::size_t begin, std::size_t end) {
    input_matrix part(end - begin, end);
    multiply({block.row(begin), end - begin, block.columns},
             operand{block.values.data(), end, block.columns}.transposed(), part.values.data(), precision::single);
    for (std::size_t i = begin; i < end; ++i) {
      for (std::size_t j = 0; j <= i; ++j) products.row(j)[i] = products.row(i)[j] += part.row(i - begin)[j];
    }
  });
}

eigen_pairs leading_eigen_pairs(input_matrix const& symmetric, std::size_t count) {
  auto const size = static_cast<Eigen::Index>(symmetric.rows);
  auto const width = std::min(size, static_cast<Eigen::Index>(count) + 12);
  Eigen::MatrixXf basis, image(size, width);
  random_stream random(0);
  for (auto& value : image.reshaped()) value = static_cast<float>(random.normal());
  for (int round = 0; round < 6; ++round) {
    basis = image.householderQr().householderQ() * Eigen::MatrixXf::Identity(size, width);
    multiply({basis.data(), static_cast<std::size_t>(width), symmetric.rows},
             {symmetric.values.data(), symmetric.rows, symmetric.rows}, image.data(), precision::single);
  }
  Eigen::SelfAdjointEigenSolver<Eigen::MatrixXf> const small(basis.transpose() * image);
  eigen_pairs found;
  for (auto k = width - 1;
       k >= 0 && found.values.size() < count && small.eigenvalues()[k] > 1e-6F * small.eigenvalues()[width - 1]; --k) {
    found.values.push_back(small.eigenvalues()[k]);
  }
  found.vectors = {symmetric.rows, found.values.size()};
  Eigen::MatrixXf const vectors = basis * small.eigenvectors();
  for (Eigen::Index i = 0; i < size; ++i) {
    for (Eigen::Index k = 0; k < std::ssize(found.values); ++k) found.vectors.row(i)[k] = vectors(i, width - 1 - k);
  }
  return found;
}

input_matrix principal_scores(gram_matrix const& gram, std::size_t count) {
  auto pairs = leading_eigen_pairs(gram.products, count);
  for (std::size_t i = 0; i < pairs.vectors.values.size(); ++i)
    pairs.vectors.values[i] *= std::sqrt(pairs.values[i % pairs.values.size()]);
  return std::move(pairs.vectors);
}

}  // namespace tripcast::learn
