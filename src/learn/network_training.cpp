#include "learn/network_training.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>

#include "core/parallel.h"
#include "learn/kernels.h"

namespace tripcast::learn {
namespace {

constexpr std::size_t least_shard_rows = 64;

// One thread's share of each batch.
struct shard {
  network_pass pass;
  input_matrix x;
  std::vector<float> output_gradient, weight_gradient;

  void compute(examples const& data, std::span<std::uint32_t const> rows, float scale) {
    for (std::size_t i = 0; i < rows.size(); ++i) std::copy_n(data.x.row(rows[i]), x.columns, x.row(i));
    auto const outputs = pass.forward(x.values.data(), rows.size());
    output_gradient.resize(rows.size());
    for (std::size_t i = 0; i < rows.size(); ++i) {
      output_gradient[i] = scale * data.weight[rows[i]] * (outputs[i] - data.y[rows[i]]);
    }
    pass.backward(output_gradient, weight_gradient);
  }
};

void train(network& net, examples const& data, training_plan const& plan, random_stream random,
           run_context const& context) {
  std::size_t const shard_rows = std::max(least_shard_rows, block_count(plan.batch, context.threads));
  std::vector shards(
      block_count(plan.batch, shard_rows),
      shard{network_pass(net), {shard_rows, data.x.columns}, {}, std::vector<float>(net.weights.size())});
  std::vector<float> mean(net.weights.size()), square(net.weights.size());
  double const mean_weight =
      std::accumulate(data.weight.begin(), data.weight.end(), 0.0) / static_cast<double>(data.size());
  auto const scale = static_cast<float>(2 / (mean_weight * static_cast<double>(plan.batch)));
  std::vector<std::uint32_t> order(data.size()), batch(plan.batch);
  std::iota(order.begin(), order.end(), 0);

  for (std::size_t step = 0, drawn = 0; step < plan.steps; ++step) {
    context.progress("Training the network", static_cast<double>(step) / static_cast<double>(plan.steps));
    for (auto& row : batch) {
      if (drawn % order.size() == 0) random.shuffle(order);
      row = order[drawn++ % order.size()];
    }
    parallel_blocks(context, plan.batch, shard_rows, [&](std::size_t begin, std::size_t end) {
      shards[begin / shard_rows].compute(data, std::span(batch).subspan(begin, end - begin), scale);
    });
    auto const update = step_at(step, plan);
    parallel_blocks(context, net.weights.size(), 1 << 14, [&](std::size_t begin, std::size_t end) {
      auto const part = [&](std::vector<float>& values) { return std::span(values).subspan(begin, end - begin); };
      for (auto& other : std::span(shards).subspan(1))
        add_rows(part(other.weight_gradient), part(shards[0].weight_gradient));
      adam_update(part(net.weights), &shards[0].weight_gradient[begin], &mean[begin], &square[begin], update);
    });
  }
}

double squared_error(network const& net, examples const& data) {
  auto const outputs = net.predict(data.x);
  double sum = 0;
  for (std::size_t i = 0; i < data.size(); ++i) sum += data.weight[i] * std::pow(outputs[i] - data.y[i], 2);
  return sum;
}

}  // namespace

adam_step step_at(std::size_t step, training_plan const& plan) {
  constexpr double keep_mean = 0.9, keep_square = 0.995, warm_up = 0.1;
  double const count = static_cast<double>(step + 1), done = count / static_cast<double>(plan.steps + 1);
  double const shape =
      done < warm_up ? done / warm_up : (1 + std::cos(std::numbers::pi * (done - warm_up) / (1 - warm_up))) / 2;
  double const unbias = std::sqrt(1 - std::pow(keep_square, count)) / (1 - std::pow(keep_mean, count));
  return {static_cast<float>(plan.peak_rate * shape * unbias), static_cast<float>(keep_mean),
          static_cast<float>(keep_square), 1e-8F, static_cast<float>(1 - plan.decay * plan.peak_rate * shape)};
}

network fit_network(std::vector<layer> const& layers, examples const& training, examples const& validation,
                    training_plan const& plan, run_context const& context) {
  network best;
  double least_error = std::numeric_limits<double>::infinity();
  for (int restart = 0; restart < plan.restarts; ++restart) {
    auto const random = random_stream(context.seed).branch(restart);
    auto net = network::random(layers, random.branch(0));
    train(net, training, plan, random.branch(1), context);
    double const error = plan.restarts > 1 ? squared_error(net, validation) : 0;
    if (restart == 0 || error < least_error) std::tie(best, least_error) = std::pair(std::move(net), error);
  }
  return best;
}

}  // namespace tripcast::learn
