// Prints the milliseconds that the arrival LSTM takes over 30 links, at each batch size that is given.

#include <chrono>
#include <iostream>

#include "core/parallel.h"
#include "eta/live_links.h"
#include "learn/lstm.h"

int main(int count, char** words) try {
  using namespace tripcast;
  constexpr std::size_t steps = 30, together = 64;
  auto const net = learn::lstm::random(eta::forecast_batch::link_inputs + 1, 64, random_stream(0));
  run_context const context;
  for (auto const* word : std::span(words, count).subspan(1)) {
    std::size_t const batch = std::stoul(word), each = std::min(batch, together);
    std::vector<float> const x(steps * each * net.inputs, 0.1F);
    std::vector passes(block_count(batch, together), learn::lstm_pass(net));
    std::chrono::duration<double, std::milli> least = std::chrono::hours(1);
    for (int repeat = 0; repeat < 200; ++repeat) {
      auto const began = std::chrono::steady_clock::now();
      parallel_for(context, passes.size(), [&](std::size_t i) { passes[i].forward(x.data(), steps, each, false); });
      least = std::min<decltype(least)>(least, std::chrono::steady_clock::now() - began);
    }
    std::cout << least.count() << '\n';
  }
  return 0;
} catch (std::exception const& failure) {
  std::cerr << failure.what() << '\n';
  return 2;
}
