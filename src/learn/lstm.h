#pragma once

#include <span>
#include <vector>

#include "core/random.h"
#include "learn/product.h"

namespace tripcast::learn {

// One LSTM layer with a linear output at every step.
struct lstm {
  std::size_t inputs = 0, hidden = 0;
  // [input, then hidden, then bias][gate][hidden], with the gates input, forget, output and candidate; then the
  // output's weights and its bias.
  std::vector<float> weights;

  static lstm random(std::size_t inputs, std::size_t hidden, random_stream random);
  std::size_t width() const { return inputs + hidden + 1; }
  std::size_t weight_count() const { return width() * 4 * hidden + hidden + 1; }
};

// One thread's buffers for passing sequences through an LSTM and back. Shorter sequences are padded at the end, which
// cannot change their earlier outputs.
class lstm_pass {
 public:
  explicit lstm_pass(lstm const& net, precision wanted = precision::fastest) : net_(net), precision_(wanted) {}

  // `x` is [step][sequence][input], and the result [step][sequence]. Only a pass that `remembers` can go backward.
  std::span<float const> forward(float const* x, std::size_t steps, std::size_t sequences, bool remembers);
  // From the loss's gradient by each output, which is zero where masked, writes its gradient by each weight.
  void backward(std::span<float const> output_gradient, std::span<float> weight_gradient);

 private:
  lstm const& net_;
  precision precision_;
  std::size_t steps_ = 0, sequences_ = 0;
  // By step: what is multiplied, the gates once squashed, the cell before the step, and the squashed cell after it.
  std::vector<float> joined_, gates_, cells_, squashed_, outputs_;
};

}  // namespace tripcast::learn
