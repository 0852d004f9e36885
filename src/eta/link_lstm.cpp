#include "eta/link_lstm.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/parallel.h"
#include "learn/kernels.h"
#include "learn/network_training.h"

namespace tripcast::eta {
namespace {

constexpr std::size_t hidden = 64, group_size = 64;
constexpr float output_seconds = 30;

using forecast = forecast_batch::forecast;

// Forecasts of about one length, side by side and padded.
struct group {
  std::span<forecast const> forecasts;  // the longest last

  std::size_t steps() const { return forecasts.back().end - forecasts.back().first; }

  std::span<float const> run(learn::lstm_pass& pass, learn::input_matrix const& x, bool remembers) const {
    std::vector<float> padded(steps() * group_size * x.columns);
    for (std::size_t i = 0; i < forecasts.size(); ++i) {
      for (auto row = forecasts[i].first; row < forecasts[i].end; ++row)
        std::copy_n(x.row(row), x.columns, &padded[((row - forecasts[i].first) * group_size + i) * x.columns]);
    }
    return pass.forward(padded.data(), steps(), group_size, remembers);
  }
};

std::vector<group> groups_of(std::vector<forecast>& forecasts) {
  std::ranges::stable_sort(forecasts, {}, [](forecast const& one) { return one.end - one.first; });
  std::vector<group> groups;
  for (std::size_t first = 0; first < forecasts.size(); first += group_size)
    groups.push_back({std::span(forecasts).subspan(first, std::min(group_size, forecasts.size() - first))});
  return groups;
}

// Of the absolute errors of the links' times and of their running sums, since a sum of medians is not the median
// arrival. What was not seen is masked.
void add_loss_gradient(replayed const& data, group const& some, std::span<float const> outputs,
                       std::vector<float>& gradient) {
  auto const slope = [](float error) { return std::isnan(error) ? 0 : std::clamp(error / 5, -1.0F, 1.0F) / 2048; };
  gradient.assign(outputs.size(), 0);
  std::vector<float> later(some.steps());
  for (std::size_t i = 0; i < some.forecasts.size(); ++i) {
    auto const& one = some.forecasts[i];
    float sum = 0;
    for (auto row = one.first; row < one.end; ++row) {
      std::size_t const cell = (row - one.first) * group_size + i;
      float const seconds = data.batch.x.row(row)[forecast_batch::usual] + output_seconds * outputs[cell];
      gradient[cell] = slope(seconds - data.took[row]);
      later[row - one.first] = slope((sum += seconds) - data.travel[row]);
    }
    sum = 0;
    for (auto step = one.end - one.first; step-- > 0;) gradient[step * group_size + i] += sum += later[step];
  }
}

}  // namespace

learn::lstm train_lstm(replayed const& data, learn::input_matrix const& x, run_context const& context) {
  constexpr std::size_t shards = 2, most_links = 3'000'000, epochs = 5;
  constexpr float decay = 0.3F;
  random_stream random(context.seed);
  auto net = learn::lstm::random(x.columns, hidden, random.branch(0));
  std::fill_n(net.weights.end() - hidden - 1, hidden + 1, 0);  // so it starts from the usual times
  auto forecasts = data.batch.forecasts;
  random.shuffle(forecasts);
  auto const groups = groups_of(forecasts);
  if (groups.empty()) return net;
  learn::training_plan const plan{
      .steps = std::min(epochs * x.rows, most_links) * groups.size() / (x.rows * shards) + 1, .peak_rate = 4e-3};
  std::vector<learn::lstm_pass> passes(shards, learn::lstm_pass(net));
  std::vector gradients(shards, net.weights);
  std::vector<float> mean(net.weights.size()), square(mean.size());
  for (std::size_t step = 0; step < plan.steps; ++step) {
    context.progress("Training the LSTM", static_cast<double>(step) / static_cast<double>(plan.steps));
    // Neighbouring groups are equally long, so neither thread waits for the other.
    std::size_t const first = random.below(groups.size());
    parallel_for(context, shards, [&](std::size_t shard) {
      auto const& some = groups[std::min(first ^ shard, groups.size() - 1)];
      std::vector<float> by_output;
      add_loss_gradient(data, some, some.run(passes[shard], x, true), by_output);
      passes[shard].backward(by_output, gradients[shard]);
    });
    std::ranges::transform(gradients[0], gradients[1], gradients[0].begin(), std::plus{});
    auto const adam = learn::step_at(step, plan);
    for (auto& weight : net.weights) weight *= 1 - decay * adam.rate;
    learn::adam_update(net.weights, gradients[0].data(), mean.data(), square.data(), adam);
  }
  return net;
}

std::vector<float> lstm_excess(learn::lstm const& net, forecast_batch const& batch, learn::input_matrix const& x) {
  std::vector<float> excess(x.rows);
  auto forecasts = batch.forecasts;
  learn::lstm_pass pass(net);
  for (auto const& some : groups_of(forecasts)) {
    auto const outputs = some.run(pass, x, false);
    for (std::size_t i = 0; i < some.forecasts.size(); ++i) {
      for (auto row = some.forecasts[i].first; row < some.forecasts[i].end; ++row)
        excess[row] = output_seconds * outputs[(row - some.forecasts[i].first) * group_size + i];
    }
  }
  return excess;
}

}  // namespace tripcast::eta
