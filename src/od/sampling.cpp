#include "od/sampling.h"

#include <algorithm>
#include <cmath>

#include "core/random.h"

namespace tripcast::od {
namespace {

// The factor that makes the chances min(1, factor * importance) add up to the budget.
double chance_factor(values const& importance, double budget) {
  double factor = 0, certain = 0;
  for (int round = 0; round < 6; ++round) {
    double rest = 1e-30;
    certain = 0;
    for (float const value : importance) {
      bool const is_certain = factor * value >= 1;
      certain += is_certain ? 1 : 0;
      rest += is_certain ? 0 : value;
    }
    factor = std::max(factor, (budget - certain) / rest);
  }
  return factor;
}

// By cell: its trips and those expected there; 0 if it is not known.
values sizes_of(survey const& truth, values const& expected) {
  double const total = std::ranges::fold_left(truth.trips, 0.0, std::plus{});
  auto const mean = static_cast<float>(total / static_cast<double>(truth.known_cells()));
  values sizes(truth.trips.size());
  for (std::size_t cell = 0; cell < sizes.size(); ++cell) {
    if (truth.is_known[cell] != 0)
      sizes[cell] = truth.trips[cell] + (expected.empty() ? mean : expected[cell] + 0.05F * mean);
  }
  return sizes;
}

}  // namespace

cell_sample draw_cells(survey const& truth, values const& expected, std::size_t draws, float power,
                       run_context const& context) {
  auto importance = sizes_of(truth, expected);
  for (auto& value : importance) value = std::pow(value, power);
  double const factor = static_cast<double>(draws) / std::ranges::fold_left(importance, 0.0, std::plus{});
  random_stream random(context.seed);
  cell_sample sample;
  for (std::uint32_t cell = 0; cell < importance.size(); ++cell) {
    double const due = factor * importance[cell];
    auto const copies = static_cast<std::size_t>(due + random.uniform());
    if (copies == 0) continue;
    sample.cells.insert(sample.cells.end(), copies, cell);
    sample.weights.insert(sample.weights.end(), copies,
                          static_cast<float>(1 / (due < 1 ? due : static_cast<double>(copies))));
  }
  return sample;
}

cell_sample sample_cells(survey const& truth, values const& expected, std::size_t budget, chance_by rule,
                         run_context const& context, std::uint64_t draw) {
  auto const known = truth.known_cells();
  auto importance = sizes_of(truth, expected);
  if (rule == chance_by::root_of_size) {
    for (auto& value : importance) value = std::sqrt(value);
  }
  double const factor = known > budget ? chance_factor(importance, static_cast<double>(budget)) : 0;
  auto random = random_stream(context.seed).branch(draw);
  cell_sample sample;
  for (std::uint32_t cell = 0; cell < importance.size(); ++cell) {
    double const chance = known > budget ? std::min(1.0, factor * importance[cell]) : truth.is_known[cell];
    if (random.uniform() >= chance) continue;
    sample.cells.push_back(cell);
    sample.weights.push_back(static_cast<float>(1 / chance));
  }
  return sample;
}

learn::examples examples_at(cell_sample const& sample, features const& inputs, survey const& truth,
                            values const& offset, cell_space const& cells, run_context const& context) {
  learn::examples data{gather(inputs, cells, sample.cells, context), {}, sample.weights};
  for (auto const cell : sample.cells) {
    data.y.push_back(truth.trips[cell]);
    if (!offset.empty()) data.offset.push_back(offset[cell]);
  }
  return data;
}

learn::linear_model improve(values& log_trips, features const& inputs, survey const& truth, cell_space const& cells,
                            run_context const& context) {
  constexpr std::size_t budget = 250'000;
  auto const expected = log_trips.empty() ? values{} : exp_of(log_trips, context);
  auto const sample = sample_cells(truth, expected, budget, chance_by::size, context);
  // Most inputs vary by zone, so the zones that were surveyed are the real size of the sample.
  double const ridge = 0.4 / static_cast<double>(cells.zones());
  auto model = learn::fit_poisson(examples_at(sample, inputs, truth, log_trips, cells, context), ridge, context);
  log_trips.resize(cells.size());
  add_linear(model, inputs, cells, log_trips, context);
  return model;
}

}  // namespace tripcast::od
