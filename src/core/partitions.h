#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <optional>
#include <ranges>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "core/ids.h"
#include "core/run_context.h"

namespace tripcast {

// A temporary file that has no name, so that nothing is left of it however the program ends.
class spill_file {
 public:
  explicit spill_file(run_context& context);
  spill_file(spill_file const&) = delete;
  spill_file& operator=(spill_file const&) = delete;
  ~spill_file();

  // Returns the offset of the bytes.
  std::size_t append(std::span<std::byte const> bytes);
  void read(std::size_t offset, std::span<std::byte> bytes) const;
  std::size_t size() const { return size_; }

 private:
  std::string folder_;
  int descriptor_;
  std::size_t size_ = 0;
};

constexpr std::size_t partition_count = 256;

// Gives each id a partition that depends on its text alone, and so not on the order of the rows.
class id_partitioner {
 public:
  explicit id_partitioner(id_pool const& ids) : ids_(ids) {}
  std::size_t operator()(id_index id) {
    if (id >= known_.size()) catch_up();
    return known_[id];
  }

 private:
  void catch_up();

  id_pool const& ids_;
  std::vector<std::uint8_t> known_;
};

// Groups more records than memory holds, in one pass: each is written at most once and read at most once.
template <typename Record>
class partitions {
  static_assert(std::is_trivially_copyable_v<Record>);

 public:
  explicit partitions(run_context& context)
      : context_(context),
        buffer_records_(std::max<std::size_t>(16, context.memory_bytes / partition_count / sizeof(Record))) {}

  void add(std::size_t partition, Record const& record) {
    auto& part = parts_[partition];
    if (part.buffer.size() == part.buffer.capacity()) make_room(part);
    part.buffer.push_back(record);
  }

  // Empties a partition. Threads may take different ones at once.
  std::vector<Record> take(std::size_t partition) {
    auto [buffer, offsets] = std::exchange(parts_[partition], {});
    if (offsets.empty()) return std::move(buffer);
    std::vector<Record> records(offsets.size() * buffer_records_ + buffer.size());
    std::span<Record> rest = records;
    for (auto const offset : offsets) {
      file_->read(offset, std::as_writable_bytes(rest.first(buffer_records_)));
      rest = rest.subspan(buffer_records_);
    }
    std::ranges::copy(buffer, rest.begin());
    return records;
  }

  std::size_t spilled_bytes() const { return file_ ? file_->size() : 0; }

 private:
  struct partition_data {
    std::vector<Record> buffer;
    std::vector<std::size_t> offsets;  // of its full buffers in the file
  };

  void make_room(partition_data& part) {
    if (part.buffer.size() < buffer_records_) {
      part.buffer.reserve(std::min(buffer_records_, 8 * part.buffer.size() + 1024));
      return;
    }
    if (!file_) file_.emplace(context_);
    part.offsets.push_back(file_->append(std::as_bytes(std::span(part.buffer))));
    part.buffer.clear();
  }

  run_context& context_;
  std::size_t buffer_records_;
  std::vector<partition_data> parts_{partition_count};
  std::optional<spill_file> file_;
};

// A stable sort by an unsigned key, in time linear in the records.
template <typename Record>
void radix_sort(std::vector<Record>& records, auto const& key_of) {
  constexpr int digit_bits = 11;
  if (records.size() < 256) {
    std::ranges::stable_sort(records, {}, key_of);
    return;
  }
  auto const [least, most] = std::ranges::minmax(records | std::views::transform(key_of));
  std::vector<Record> sorted(records.size());
  for (int shift = 0; shift < std::bit_width(most - least); shift += digit_bits) {
    auto const digit = [&](Record const& record) {
      return (key_of(record) - least) >> shift & ((1U << digit_bits) - 1);
    };
    std::vector<std::size_t> next((1 << digit_bits) + 1);
    for (auto const& record : records) ++next[digit(record) + 1];
    std::partial_sum(next.begin(), next.end(), next.begin());
    for (auto const& record : records) sorted[next[digit(record)]++] = record;
    records.swap(sorted);
  }
}

}  // namespace tripcast
