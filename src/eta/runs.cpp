#include "eta/runs.h"

namespace tripcast::eta {

run_table run_table::known_before(std::uint32_t instant) const {
  auto earlier = *this;
  for (auto& one : earlier.calls) {
    if (one.known >= instant) one.time = one.known = 0;
  }
  return earlier;
}

}  // namespace tripcast::eta
