#include "learn/kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "learn/kernels.cpp"
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL | HWY_AVX3_ZEN4 | HWY_AVX3_SPR | HWY_AVX10_2)
#include <hwy/foreach_target.h>  // compiles this file once for each target
// These must follow it.
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tripcast::learn::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using floats = hn::CappedTag<float, 8>;

// Calls step(i, load, store) over [0, count); only the last, partial vector pays for masking.
template <typename Tag = floats, typename Step>
HWY_INLINE void for_each_vector(std::size_t count, Step const& step) {
  Tag const d;
  std::size_t i = 0;
  for (; i + hn::Lanes(d) <= count; i += hn::Lanes(d)) {
    step([&](float const* from) HWY_ATTR { return hn::LoadU(d, from + i); },
         [&](auto value, float* to) HWY_ATTR { hn::StoreU(value, d, to + i); });
  }
  if (i == count) return;
  step([&](float const* from) HWY_ATTR { return hn::LoadN(d, from + i, count - i); },
       [&](auto value, float* to) HWY_ATTR { hn::StoreN(value, d, to + i, count - i); });
}

void exp_in_place(std::span<float> values) {
  floats const d;
  for_each_vector(values.size(), [&](auto load, auto store) HWY_ATTR {
    store(hn::Exp(d, hn::Clamp(load(values.data()), hn::Set(d, -60), hn::Set(d, 60))), values.data());
  });
}

void log_in_place(std::span<float> values) {
  for_each_vector(values.size(), [&](auto load, auto store)
                                     HWY_ATTR { store(hn::Log(floats(), load(values.data())), values.data()); });
}

void add_bias(std::span<float> values, std::span<float const> bias, float floor) {
  for (float* row = values.data(); row != values.data() + values.size(); row += bias.size()) {
    for_each_vector(bias.size(), [&](auto load, auto store) HWY_ATTR {
      store(hn::Max(hn::Add(load(row), load(bias.data())), hn::Set(floats(), floor)), row);
    });
  }
}

void rectify_gradient(std::span<float> gradient, float const* output) {
  for_each_vector(gradient.size(), [&](auto load, auto store) HWY_ATTR {
    store(hn::IfThenElseZero(hn::Gt(load(output), hn::Zero(floats())), load(gradient.data())), gradient.data());
  });
}

void add_rows(std::span<float const> values, std::span<float> sums) {
  for (float const* row = values.data(); row != values.data() + values.size(); row += sums.size()) {
    for_each_vector(sums.size(),
                    [&](auto load, auto store) HWY_ATTR { store(hn::Add(load(sums.data()), load(row)), sums.data()); });
  }
}

void adam_update(std::span<float> weights, float const* gradient, float* mean, float* square, adam_step step) {
  floats const d;
  // The averages of a dead unit decay into subnormal numbers, which are slow.
  auto const flushed = [&](auto v) HWY_ATTR { return hn::IfThenElseZero(hn::Gt(hn::Abs(v), hn::Set(d, 1e-30F)), v); };
  for_each_vector(weights.size(), [&](auto load, auto store) HWY_ATTR {
    auto const g = load(gradient), g2 = hn::Mul(g, g);
    auto const m = flushed(hn::MulAdd(hn::Set(d, step.keep_mean), hn::Sub(load(mean), g), g));
    auto const v = flushed(hn::MulAdd(hn::Set(d, step.keep_square), hn::Sub(load(square), g2), g2));
    auto const change = hn::Div(m, hn::Add(hn::Sqrt(v), hn::Set(d, step.epsilon)));
    store(m, mean);
    store(v, square);
    store(hn::NegMulAdd(hn::Set(d, step.rate), change, hn::Mul(hn::Set(d, step.keep_weight), load(weights.data()))),
          weights.data());
  });
}

void row_product(std::span<float const> row, float const* matrix, std::span<float> result) {
  hn::ScalableTag<float> const d;
  constexpr std::size_t together = 8;
  std::size_t const lanes = hn::Lanes(d), width = result.size();
  std::size_t first = 0;
  for (; first + together * lanes <= width; first += together * lanes) {
    hn::Vec<decltype(d)> sums[together];
    for (auto& sum : sums) sum = hn::Zero(d);
    for (std::size_t i = 0; i < row.size(); ++i) {
#pragma GCC unroll 8
      for (std::size_t k = 0; k < together; ++k)
        sums[k] = hn::MulAdd(hn::Set(d, row[i]), hn::LoadU(d, matrix + i * width + first + k * lanes), sums[k]);
    }
#pragma GCC unroll 8
    for (std::size_t k = 0; k < together; ++k) hn::StoreU(sums[k], d, &result[first + k * lanes]);
  }
  for (; first < width; ++first) {
    result[first] = 0;
    for (std::size_t i = 0; i < row.size(); ++i) result[first] += row[i] * matrix[i * width + first];
  }
}

float lstm_cell(lstm_step step, std::span<float const> head) {
  using wide = hn::ScalableTag<float>;
  wide const d;
  auto const one = hn::Set(d, 1), two = hn::Set(d, 2);
  auto const sigmoid = [&](auto x) HWY_ATTR {
    return hn::Div(one, hn::Add(one, hn::Exp(d, hn::Min(hn::Neg(x), hn::Set(d, 40)))));
  };
  auto const tanh = [&](auto x) HWY_ATTR { return hn::MulSub(two, sigmoid(hn::Mul(two, x)), one); };
  std::size_t const size = head.size();
  auto sum = hn::Zero(d);
  for_each_vector<wide>(size, [&](auto load, auto store) HWY_ATTR {
    auto const in = sigmoid(load(step.gates)), forget = sigmoid(load(step.gates + size)),
               out = sigmoid(load(step.gates + 2 * size)), candidate = tanh(load(step.gates + 3 * size));
    auto const cell = hn::MulAdd(forget, load(step.cell_before), hn::Mul(in, candidate)), squashed = tanh(cell),
               state = hn::Mul(out, squashed);
    store(in, step.gates), store(forget, step.gates + size), store(out, step.gates + 2 * size),
        store(candidate, step.gates + 3 * size);
    store(cell, step.cell), store(squashed, step.squashed_cell), store(state, step.state);
    sum = hn::MulAdd(state, load(head.data()), sum);
  });
  return hn::ReduceSum(d, sum);
}

float block_distances(float const* block, std::span<float const> query, float* distances) {
  floats const d;
  std::size_t const lanes = hn::Lanes(d);
  auto least = hn::Inf(d);
  for (std::size_t first = 0; first < block_points; first += 4 * lanes) {
    auto a = hn::Zero(d), b = a, c = a, e = a;  // four sums hide the latency of each
    for (std::size_t j = 0; j < query.size(); ++j) {
      auto const add = [&](auto& sum, std::size_t vector) HWY_ATTR {
        auto const gap = hn::Sub(hn::LoadU(d, block + j * block_points + first + vector * lanes), hn::Set(d, query[j]));
        sum = hn::MulAdd(gap, gap, sum);
      };
      add(a, 0), add(b, 1), add(c, 2), add(e, 3);
    }
    hn::StoreU(a, d, distances + first);
    hn::StoreU(b, d, distances + first + lanes);
    hn::StoreU(c, d, distances + first + 2 * lanes);
    hn::StoreU(e, d, distances + first + 3 * lanes);
    least = hn::Min(least, hn::Min(hn::Min(a, b), hn::Min(c, e)));
  }
  return hn::ReduceMin(d, least);
}

void find_leaves(std::span<tree_node const> tree, std::uint8_t const* bins, std::uint8_t* leaves) {
  hn::CappedTag<std::uint8_t, block_rows> const d;
  for (std::size_t index = tree.size(); index-- > 0;) {
    auto const node = tree[index];
    auto* const found = leaves + index * block_rows;
    if (node.child == index) {
      auto const self = hn::Set(d, static_cast<std::uint8_t>(index));
#pragma GCC unroll 4
      for (std::size_t i = 0; i < block_rows; i += hn::Lanes(d)) hn::StoreU(self, d, found + i);
      continue;
    }
    auto const *input = bins + node.input * block_rows, *low = leaves + node.child * block_rows;
    auto const limit = hn::Set(d, node.bin);
#pragma GCC unroll 4
    for (std::size_t i = 0; i < block_rows; i += hn::Lanes(d)) {
      auto const is_low = hn::Eq(hn::Min(hn::LoadU(d, input + i), limit), hn::LoadU(d, input + i));
      hn::StoreU(hn::IfThenElse(is_low, hn::LoadU(d, low + i), hn::LoadU(d, low + block_rows + i)), d, found + i);
    }
  }
}

}  // namespace tripcast::learn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tripcast::learn {

HWY_EXPORT(exp_in_place);
HWY_EXPORT(log_in_place);
HWY_EXPORT(add_bias);
HWY_EXPORT(rectify_gradient);
HWY_EXPORT(add_rows);
HWY_EXPORT(adam_update);
HWY_EXPORT(row_product);
HWY_EXPORT(lstm_cell);
HWY_EXPORT(block_distances);
HWY_EXPORT(find_leaves);

void exp_in_place(std::span<float> values) { HWY_DYNAMIC_DISPATCH(exp_in_place)(values); }

void row_product(std::span<float const> row, float const* matrix, std::span<float> result) {
  HWY_DYNAMIC_DISPATCH(row_product)(row, matrix, result);
}

float lstm_cell(lstm_step step, std::span<float const> head) { return HWY_DYNAMIC_DISPATCH(lstm_cell)(step, head); }

void log_in_place(std::span<float> values) { HWY_DYNAMIC_DISPATCH(log_in_place)(values); }

void add_bias(std::span<float> values, std::span<float const> bias, float floor) {
  HWY_DYNAMIC_DISPATCH(add_bias)(values, bias, floor);
}

void rectify_gradient(std::span<float> gradient, float const* output) {
  HWY_DYNAMIC_DISPATCH(rectify_gradient)(gradient, output);
}

void add_rows(std::span<float const> values, std::span<float> sums) { HWY_DYNAMIC_DISPATCH(add_rows)(values, sums); }

void adam_update(std::span<float> weights, float const* gradient, float* mean, float* square, adam_step step) {
  HWY_DYNAMIC_DISPATCH(adam_update)(weights, gradient, mean, square, step);
}

float block_distances(float const* block, std::span<float const> query, float* distances) {
  return HWY_DYNAMIC_DISPATCH(block_distances)(block, query, distances);
}

void find_leaves(std::span<tree_node const> tree, std::uint8_t const* bins, std::uint8_t* leaves) {
  HWY_DYNAMIC_DISPATCH(find_leaves)(tree, bins, leaves);
}

}  // namespace tripcast::learn
#endif
