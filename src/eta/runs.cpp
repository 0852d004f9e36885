#include "eta/runs.h"

namespace tripcast::eta {

run_table run_table::known_before(std::uint32_t instant) const {
  auto earlier = *this;
  for (auto& one : earlier.calls) {
    if (one.known >= instant) one.time = one.known = 0;
  }
  std::erase_if(earlier.runs,
                [&](run const& one) { return std::ranges::none_of(earlier.calls_of(one), &call::known); });
  return earlier;
}

}  // namespace tripcast::eta
