#include "core/parallel.h"

#include <algorithm>
#include <atomic>
#include <exception>

namespace tripcast {

void parallel_for(run_context const& context, std::size_t count, std::function<void(std::size_t)> const& work,
                  std::string_view task) {
  std::exception_ptr failure;
  std::atomic<std::size_t> first_failed = count;
  std::atomic<std::size_t> done = 0;
#pragma omp parallel for schedule(dynamic) num_threads(context.threads) if (count > 1)
  for (std::size_t i = 0; i < count; ++i) {
    if (i > first_failed) continue;
    try {
      context.check_stop();
      work(i);
      if (!task.empty()) context.progress(task, static_cast<double>(++done) / static_cast<double>(count));
    } catch (...) {
#pragma omp critical(tripcast_first_failure)
      if (i < first_failed) {
        first_failed = i;
        failure = std::current_exception();
      }
    }
  }
  if (failure) std::rethrow_exception(failure);
}

void parallel_blocks(run_context const& context, std::size_t count, std::size_t block,
                     std::function<void(std::size_t, std::size_t)> const& work, std::string_view task) {
  parallel_for(
      context, block_count(count, block), [&](std::size_t i) { work(i * block, std::min(count, (i + 1) * block)); },
      task);
}

}  // namespace tripcast
