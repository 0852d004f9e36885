#include <bit>
#include <cstdint>
#include <map>
#include <oneapi/dnnl/dnnl.hpp>
#include <tuple>
#include <vector>

#include "learn/product_library.h"

// From <omp.h>, which clang-tidy cannot find among GCC's own headers.
extern "C" int omp_get_max_threads() noexcept;
extern "C" void omp_set_num_threads(int) noexcept;

namespace tripcast::learn {
namespace {

using dnnl::memory;

// oneDNN takes its thread count from OpenMP.
struct one_thread {
  int const before = omp_get_max_threads();
  one_thread() { omp_set_num_threads(1); }
  ~one_thread() { omp_set_num_threads(before); }
};

memory::desc describe(operand matrix, memory::data_type type) {
  return {{static_cast<memory::dim>(matrix.rows), static_cast<memory::dim>(matrix.columns)},
          type,
          matrix.is_transposed ? memory::format_tag::ba : memory::format_tag::ab};
}

// Rounds to nearest, ties to even.
void* to_bfloat16(operand matrix, std::vector<std::uint16_t>& rounded) {
  rounded.resize(matrix.rows * matrix.columns);
  for (std::size_t i = 0; i < rounded.size(); ++i) {
    auto const bits = std::bit_cast<std::uint32_t>(matrix.values[i]);
    rounded[i] = static_cast<std::uint16_t>((bits + 0x7FFF + (bits >> 16 & 1)) >> 16);
  }
  return rounded.data();
}

// What one thread keeps between products.
class multiplier {
 public:
  void run(operand a, operand b, float* result, bool is_bfloat16) {
    auto const key = std::tuple(a.rows, a.columns, b.columns, a.is_transposed, b.is_transposed, is_bfloat16);
    if (plans_.size() > 256) plans_.clear();
    auto& [kernel, arguments] = plans_[key];
    if (!kernel) {
      auto const type = is_bfloat16 ? memory::data_type::bf16 : memory::data_type::f32;
      dnnl::primitive_attr attributes;
      attributes.set_scratchpad_mode(dnnl::scratchpad_mode::user);
      dnnl::matmul::primitive_desc const plan(engine_, describe(a, type), describe(b, type),
                                              describe({result, a.rows, b.columns}, memory::data_type::f32),
                                              attributes);
      arguments = {{DNNL_ARG_SRC, memory(plan.src_desc(), engine_, nullptr)},
                   {DNNL_ARG_WEIGHTS, memory(plan.weights_desc(), engine_, nullptr)},
                   {DNNL_ARG_DST, memory(plan.dst_desc(), engine_, nullptr)},
                   {DNNL_ARG_SCRATCHPAD, memory(plan.scratchpad_desc(), engine_)}};
      kernel = dnnl::matmul(plan);
    }
    arguments[DNNL_ARG_SRC].set_data_handle(is_bfloat16 ? to_bfloat16(a, left_) : const_cast<float*>(a.values));
    arguments[DNNL_ARG_WEIGHTS].set_data_handle(is_bfloat16 ? to_bfloat16(b, right_) : const_cast<float*>(b.values));
    arguments[DNNL_ARG_DST].set_data_handle(result);
    kernel.execute(stream_, arguments);
    stream_.wait();
  }

 private:
  struct prepared {
    dnnl::matmul kernel;
    std::unordered_map<int, memory> arguments;
  };
  dnnl::engine engine_{dnnl::engine::kind::cpu, 0};
  dnnl::stream stream_{engine_};
  std::map<std::tuple<std::size_t, std::size_t, std::size_t, bool, bool, bool>, prepared> plans_;
  std::vector<std::uint16_t> left_, right_;
};

bool processor_has_bfloat16() {
  // An instruction set's value has the bits of all that it includes.
  constexpr int wanted = dnnl_cpu_isa_avx512_core_bf16;
  return (static_cast<int>(dnnl::get_effective_cpu_isa()) & wanted) == wanted;
}

void multiply_alone(operand a, operand b, float* result, bool in_bfloat16) {
  one_thread const alone;
  thread_local multiplier mine;
  mine.run(a, b, result, in_bfloat16);
}

}  // namespace

extern "C" product_library const tripcast_onednn{processor_has_bfloat16, multiply_alone};

}  // namespace tripcast::learn
