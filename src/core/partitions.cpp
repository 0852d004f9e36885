#include "core/partitions.h"

#include <fcntl.h>
#include <unistd.h>

#include "core/error.h"
#include "core/random.h"

namespace tripcast {

spill_file::spill_file(run_context& context) {
  auto const path = context.temporary_path();
  folder_ = path.parent_path().string();
  descriptor_ = open(path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  if (descriptor_ < 0) throw file_error(folder_, "hold a temporary file");
  unlink(path.c_str());
}

spill_file::~spill_file() { close(descriptor_); }

std::size_t spill_file::append(std::span<std::byte const> bytes) {
  auto const offset = size_;
  while (!bytes.empty()) {
    auto const written = write(descriptor_, bytes.data(), bytes.size());
    if (written <= 0) throw file_error(folder_, "hold the temporary data; --temp-dir chooses another folder");
    bytes = bytes.subspan(written);
    size_ += written;
  }
  return offset;
}

void spill_file::read(std::size_t offset, std::span<std::byte> bytes) const {
  while (!bytes.empty()) {
    auto const found = pread(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (found <= 0) throw file_error(folder_, "give back the temporary data");
    bytes = bytes.subspan(found);
    offset += found;
  }
}

void id_partitioner::catch_up() {
  for (auto const& name : std::span(ids_.names()).subspan(known_.size())) {
    std::uint64_t hash = 0;
    for (unsigned char const c : name) hash = scramble(hash + c);
    known_.push_back(static_cast<std::uint8_t>(hash % partition_count));
  }
}

}  // namespace tripcast
