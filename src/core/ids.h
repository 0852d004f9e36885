#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tripcast {

// A text id's position in its pool.
using id_index = std::uint32_t;
constexpr id_index no_id = std::numeric_limits<id_index>::max();

// The canonical order of ids: whole numbers by value, then other text by its bytes.
bool id_before(std::string_view a, std::string_view b);

// Turns text ids into dense indices, in order of first appearance.
class id_pool {
 public:
  static constexpr std::int64_t small_numbers = 1 << 22;  // ids below this are found by their value

  id_pool() = default;
  explicit id_pool(std::span<std::string const> names);

  id_index add(std::string_view name);
  // The id that these digits spell.
  id_index add_number(std::int64_t number) {
    bool const is_known = static_cast<std::uint64_t>(number) < by_number_.size() && by_number_[number] != no_id;
    return is_known ? by_number_[number] : spell_and_add(number);
  }
  id_index find(std::string_view name) const;
  std::size_t size() const { return names_.size(); }
  std::string const& operator[](id_index index) const { return names_[index]; }
  std::vector<std::string> const& names() const { return names_; }

  // Puts the ids in canonical order and returns each old index's new one.
  std::vector<id_index> sort();

  // Where each of these ids stands in `other`, or no_id.
  std::vector<id_index> positions_in(id_pool const& other) const;

 private:
  std::size_t slot_of(std::string_view name) const;
  id_index spell_and_add(std::int64_t number);

  std::vector<std::string> names_;
  std::vector<id_index> slots_ = std::vector<id_index>(16, no_id);  // open addressing, under half full
  std::vector<id_index> by_number_;  // of small numbers, which saves spelling and hashing them
};

}  // namespace tripcast
