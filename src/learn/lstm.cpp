#include "learn/lstm.h"

#include <algorithm>
#include <cmath>

#include "learn/kernels.h"

namespace tripcast::learn {

lstm lstm::random(std::size_t inputs, std::size_t hidden, random_stream random) {
  lstm net{inputs, hidden};
  double const bound = 1 / std::sqrt(hidden);
  net.weights.resize(net.weight_count());
  for (auto& weight : net.weights) weight = static_cast<float>(random.uniform(-bound, bound));
  return net;
}

std::span<float const> lstm_pass::forward(float const* x, std::size_t steps, std::size_t sequences, bool remembers) {
  std::size_t const hidden = net_.hidden, width = net_.width(), kept = remembers ? steps : 1,
                    after = remembers ? sequences : 0;
  steps_ = steps, sequences_ = sequences;
  joined_.assign(kept * sequences * width + after * width, 0);
  cells_.assign(kept * sequences * hidden + after * hidden, 0);
  gates_.resize(kept * sequences * 4 * hidden);
  squashed_.resize(kept * sequences * hidden);
  outputs_.resize(steps * sequences);
  float const* const head = &net_.weights[width * 4 * hidden];
  for (std::size_t step = 0; step < steps; ++step) {
    std::size_t const first = step * after;
    for (std::size_t i = 0; i < sequences; ++i) {
      std::copy_n(x + (step * sequences + i) * net_.inputs, net_.inputs, &joined_[(first + i) * width]);
      joined_[(first + i + 1) * width - 1] = 1;
    }
    multiply({&joined_[first * width], sequences, width}, {net_.weights.data(), width, 4 * hidden},
             &gates_[first * 4 * hidden], precision_);
    for (std::size_t i = 0, row = first; i < sequences; ++i, ++row) {
      lstm_step const own{&gates_[row * 4 * hidden], &cells_[row * hidden], &cells_[(row + after) * hidden],
                          &squashed_[row * hidden], &joined_[(row + after) * width + net_.inputs]};
      outputs_[step * sequences + i] = head[hidden] + lstm_cell(own, {head, hidden});
    }
  }
  return outputs_;
}

void lstm_pass::backward(std::span<float const> output_gradient, std::span<float> weight_gradient) {
  std::size_t const hidden = net_.hidden, width = net_.width(), layer = width * 4 * hidden;
  float const* const head = &net_.weights[layer];
  float* const head_gradient = &weight_gradient[layer];
  std::fill_n(head_gradient, hidden + 1, 0.0F);
  std::vector<float> by_state(sequences_ * hidden), by_cell(by_state.size()), recurrent(4 * hidden * hidden);
  for (std::size_t k = 0; k < recurrent.size(); ++k)
    recurrent[k % (4 * hidden) * hidden + k / (4 * hidden)] = net_.weights[net_.inputs * 4 * hidden + k];
  for (std::size_t step = steps_; step-- > 0;) {
    for (std::size_t i = 0, row = step * sequences_; i < sequences_; ++i, ++row) {
      float* const gates = &gates_[row * 4 * hidden];  // each gives way to its gradient
      float const slope = output_gradient[row];
      head_gradient[hidden] += slope;
#pragma omp simd
      for (std::size_t k = 0; k < hidden; ++k) {
        float const in = gates[k], forget = gates[hidden + k], out = gates[2 * hidden + k],
                    candidate = gates[3 * hidden + k], squashed = squashed_[row * hidden + k];
        float const state = by_state[i * hidden + k] + slope * head[k],
                    cell = by_cell[i * hidden + k] + state * out * (1 - squashed * squashed);
        head_gradient[k] += slope * out * squashed;
        gates[k] = cell * candidate * in * (1 - in);
        gates[hidden + k] = cell * cells_[row * hidden + k] * forget * (1 - forget);
        gates[2 * hidden + k] = state * squashed * out * (1 - out);
        gates[3 * hidden + k] = cell * in * (1 - candidate * candidate);
        by_cell[i * hidden + k] = cell * forget;
      }
    }
    multiply({&gates_[step * sequences_ * 4 * hidden], sequences_, 4 * hidden}, {recurrent.data(), 4 * hidden, hidden},
             by_state.data(), precision_);
  }
  std::size_t const rows = steps_ * sequences_;
  multiply(operand{joined_.data(), rows, width}.transposed(), {gates_.data(), rows, 4 * hidden}, weight_gradient.data(),
           precision_);
}

}  // namespace tripcast::learn
