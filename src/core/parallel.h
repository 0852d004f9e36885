#pragma once

#include <cstddef>
#include <functional>
#include <string_view>

#include "core/run_context.h"

namespace tripcast {

// Runs work(0) .. work(count - 1) on the context's threads, and rethrows the first task's error if any fails.
// Progress is shown if the loop has a `task` name.
void parallel_for(run_context const& context, std::size_t count, std::function<void(std::size_t)> const& work,
                  std::string_view task = {});

// The same over [begin, end) ranges. Their bounds do not depend on the threads, so neither do sums by block.
void parallel_blocks(run_context const& context, std::size_t count, std::size_t block,
                     std::function<void(std::size_t begin, std::size_t end)> const& work, std::string_view task = {});

constexpr std::size_t block_count(std::size_t count, std::size_t block) { return (count + block - 1) / block; }

}  // namespace tripcast
