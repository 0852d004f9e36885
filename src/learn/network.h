#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/model_file.h"
#include "core/random.h"
#include "learn/product.h"
#include "learn/rows.h"

namespace tripcast::learn {

// One step of a network. An example is `positions` groups of channels; a dense layer has one position.
struct layer {
  enum class kind : std::uint32_t {
    dense,
    convolution,  // over three neighbouring positions, padded with zeros
    max_pool,     // over two positions
  };
  kind type;
  std::uint32_t positions, in_channels, out_channels;

  std::size_t fan_in() const { return type == kind::max_pool ? 0 : (type == kind::dense ? 1 : 3) * in_channels; }
  std::size_t weight_count() const { return type == kind::max_pool ? 0 : (fan_in() + 1) * out_channels; }
  std::size_t in_size() const { return positions * in_channels; }
  std::size_t out_size() const { return (type == kind::max_pool ? (positions + 1) / 2 : positions) * out_channels; }
};

// Dense layers of these sizes and then one output, after any `front` layers.
std::vector<layer> dense_layers(std::size_t inputs, std::span<std::uint32_t const> hidden,
                                std::vector<layer> front = {});
// For an image of `height` rows, given column by column: a height x 3 convolution, a 1 x 3 one, and max pooling.
std::vector<layer> convolution_layers(std::uint32_t height, std::uint32_t width, std::uint32_t channels);

// A feed-forward network with ReLU between its layers and one linear output.
struct network {
  std::vector<layer> layers;
  std::vector<float> weights;  // for each layer [input][output], then its biases

  static network random(std::vector<layer> layers, random_stream random);
  std::vector<float> predict(input_matrix const& x) const;

  void save(model_file& file, std::string const& name) const;
  static network load(model_file const& file, std::string const& name);
};

// One thread's buffers for passing a batch through a network and back.
class network_pass {
 public:
  explicit network_pass(network const& net, precision wanted = precision::fastest);

  std::span<float const> forward(float const* x, std::size_t rows);
  // From the loss's gradient by each output of the last `forward`, writes its gradient by each weight.
  void backward(std::span<float const> output_gradient, std::span<float> weight_gradient);

 private:
  float const* input_of(std::size_t index) const { return index == 0 ? x_ : outputs_[index - 1].data(); }

  network const& net_;
  precision precision_;
  float const* x_ = nullptr;
  std::size_t rows_ = 0;
  std::vector<std::vector<float>> outputs_, patches_;
  std::vector<float> gradient_, earlier_gradient_;
};

}  // namespace tripcast::learn
