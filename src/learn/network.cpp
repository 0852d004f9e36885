#include "learn/network.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "learn/kernels.h"

namespace tripcast::learn {
namespace {

// Calls visit(patch offset, input offset, length) for the part of each three-position patch that is not padding.
void for_each_patch(layer const& step, std::size_t rows, auto const& visit) {
  std::size_t const channels = step.in_channels;
  for (std::size_t at = 0; at < rows * step.positions; ++at) {
    std::size_t const before = at % step.positions > 0 ? 1 : 0, after = (at + 1) % step.positions > 0 ? 1 : 0;
    visit((3 * at + 1 - before) * channels, (at - before) * channels, (before + 1 + after) * channels);
  }
}

// Calls visit(output offset, first input offset, second input offset) for each pair of positions.
void for_each_pool(layer const& step, std::size_t rows, auto const& visit) {
  std::size_t out = 0;
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t position = 0; position < step.positions; position += 2, out += step.in_channels) {
      std::size_t const first = (row * step.positions + position) * step.in_channels;
      visit(out, first, position + 1 < step.positions ? first + step.in_channels : first);
    }
  }
}

}  // namespace

std::vector<layer> dense_layers(std::size_t inputs, std::span<std::uint32_t const> hidden, std::vector<layer> front) {
  auto width = static_cast<std::uint32_t>(front.empty() ? inputs : front.back().out_size());
  for (auto const size : hidden) front.push_back({layer::kind::dense, 1, std::exchange(width, size), size});
  front.push_back({layer::kind::dense, 1, width, 1});
  return front;
}

std::vector<layer> convolution_layers(std::uint32_t height, std::uint32_t width, std::uint32_t channels) {
  return {{layer::kind::convolution, width, height, channels},
          {layer::kind::convolution, width, channels, channels},
          {layer::kind::max_pool, width, channels, channels}};
}

network network::random(std::vector<layer> layers, random_stream random) {
  network net{std::move(layers)};
  for (auto const& step : net.layers) {
    for (std::size_t i = 0; i < step.weight_count(); ++i) {
      net.weights.push_back(static_cast<float>(random.uniform(-1, 1) / std::sqrt(step.fan_in())));
    }
  }
  return net;
}

std::vector<float> network::predict(input_matrix const& x) const {
  model_file::check(x.columns == layers[0].in_size(), "network");
  constexpr std::size_t batch = 512;
  network_pass pass(*this);
  std::vector<float> outputs;
  for (std::size_t first = 0; first < x.rows; first += batch) {
    auto const part = pass.forward(x.row(first), std::min(batch, x.rows - first));
    outputs.insert(outputs.end(), part.begin(), part.end());
  }
  return outputs;
}

void network::save(model_file& file, std::string const& name) const {
  file.put(name + ".layers", layers);
  file.put(name + ".weights", weights);
}

network network::load(model_file const& file, std::string const& name) {
  network net{file.get<layer>(name + ".layers"), file.get<float>(name + ".weights")};
  std::size_t weight_count = 0;
  bool is_sound = !net.layers.empty() && net.layers.back().out_size() == 1;
  for (std::size_t i = 0; i < net.layers.size(); ++i) {
    auto const& step = net.layers[i];
    weight_count += step.weight_count();
    is_sound &= step.type <= layer::kind::max_pool && (i == 0 || step.in_size() == net.layers[i - 1].out_size()) &&
                (step.type != layer::kind::max_pool || step.in_channels == step.out_channels);
  }
  model_file::check(is_sound && weight_count == net.weights.size(), name);
  return net;
}

network_pass::network_pass(network const& net, precision wanted)
    : net_(net), precision_(wanted), outputs_(net.layers.size()), patches_(net.layers.size()) {}

std::span<float const> network_pass::forward(float const* x, std::size_t rows) {
  x_ = x;
  rows_ = rows;
  float const* weights = net_.weights.data();
  for (std::size_t i = 0; i < net_.layers.size(); weights += net_.layers[i++].weight_count()) {
    auto const& step = net_.layers[i];
    float const* in = input_of(i);
    auto& out = outputs_[i];
    out.resize(rows * step.out_size());
    if (step.type == layer::kind::max_pool) {
      for_each_pool(step, rows, [&](std::size_t to, std::size_t a, std::size_t b) {
        for (std::size_t c = 0; c < step.in_channels; ++c) out[to + c] = std::max(in[a + c], in[b + c]);
      });
      continue;
    }
    if (step.type == layer::kind::convolution) {
      patches_[i].resize(3 * rows * step.in_size());  // the padding is never written, and stays zero
      for_each_patch(step, rows,
                     [&](auto to, auto from, auto length) { std::copy_n(in + from, length, &patches_[i][to]); });
      in = patches_[i].data();
    }
    multiply({in, rows * step.positions, step.fan_in()}, {weights, step.fan_in(), step.out_channels}, out.data(),
             precision_);
    float const floor = i + 1 == net_.layers.size() ? std::numeric_limits<float>::lowest() : 0;
    add_bias(out, {weights + step.fan_in() * step.out_channels, step.out_channels}, floor);
  }
  return outputs_.back();
}

void network_pass::backward(std::span<float const> output_gradient, std::span<float> weight_gradient) {
  std::size_t largest = 0;
  for (auto const& step : net_.layers) largest = std::max({largest, step.out_size(), step.positions * step.fan_in()});
  gradient_.resize(rows_ * largest);
  earlier_gradient_.resize(rows_ * largest);
  std::ranges::copy(output_gradient, gradient_.begin());
  std::size_t offset = net_.weights.size();
  for (std::size_t i = net_.layers.size(); i-- > 0; gradient_.swap(earlier_gradient_)) {
    auto const& step = net_.layers[i];
    offset -= step.weight_count();
    std::span const here(gradient_.data(), rows_ * step.out_size());
    float const* const in = step.type == layer::kind::convolution ? patches_[i].data() : input_of(i);
    if (step.type == layer::kind::max_pool) {
      for_each_pool(step, rows_, [&](std::size_t from, std::size_t a, std::size_t b) {
        for (std::size_t c = 0; c < step.in_channels; ++c) {
          earlier_gradient_[b + c] = in[b + c] > in[a + c] ? here[from + c] : 0;
          earlier_gradient_[a + c] = in[b + c] > in[a + c] ? 0 : here[from + c];
        }
      });
      continue;
    }
    if (i + 1 < net_.layers.size()) rectify_gradient(here, outputs_[i].data());
    operand const by_output{here.data(), rows_ * step.positions, step.out_channels};
    multiply(operand{in, by_output.rows, step.fan_in()}.transposed(), by_output, &weight_gradient[offset], precision_);
    auto const by_bias = weight_gradient.subspan(offset + step.fan_in() * step.out_channels, step.out_channels);
    std::ranges::fill(by_bias, 0);
    add_rows(here, by_bias);
    if (i == 0) break;
    operand const weights{&net_.weights[offset], step.fan_in(), step.out_channels};
    multiply(by_output, weights.transposed(), earlier_gradient_.data(), precision_);
    if (step.type == layer::kind::convolution) {
      gradient_.swap(earlier_gradient_);
      std::fill_n(earlier_gradient_.begin(), rows_ * step.in_size(), 0);
      for_each_patch(step, rows_, [&](auto from, auto to, auto length) {
        for (std::size_t c = 0; c < length; ++c) earlier_gradient_[to + c] += gradient_[from + c];
      });
    }
  }
}

}  // namespace tripcast::learn
