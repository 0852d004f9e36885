#include "core/ids.h"

#include <algorithm>
#include <functional>

#include "core/text.h"

namespace tripcast {

bool id_before(std::string_view a, std::string_view b) {
  bool const is_number = is_digits(a);
  if (is_number != is_digits(b)) return is_number;
  return is_number && a.size() != b.size() ? a.size() < b.size() : a < b;
}

id_pool::id_pool(std::span<std::string const> names) {
  for (auto const& name : names) add(name);
}

std::size_t id_pool::slot_of(std::string_view name) const {
  std::size_t const mask = slots_.size() - 1;
  std::size_t slot = std::hash<std::string_view>{}(name)&mask;
  while (slots_[slot] != no_id && names_[slots_[slot]] != name) slot = (slot + 1) & mask;
  return slot;
}

id_index id_pool::add(std::string_view name) {
  auto const slot = slot_of(name);
  if (slots_[slot] != no_id) return slots_[slot];
  auto const index = static_cast<id_index>(names_.size());
  names_.emplace_back(name);
  slots_[slot] = index;
  if (2 * names_.size() >= slots_.size()) {
    slots_.assign(2 * slots_.size(), no_id);
    for (id_index i = 0; i <= index; ++i) slots_[slot_of(names_[i])] = i;
  }
  return index;
}

id_index id_pool::spell_and_add(std::int64_t number) {
  auto const index = add(std::to_string(number));
  if (number < 0 || number >= small_numbers) return index;
  if (number >= std::ssize(by_number_)) by_number_.resize(2 * number + 1, no_id);
  return by_number_[number] = index;
}

id_index id_pool::find(std::string_view name) const { return slots_[slot_of(name)]; }

std::vector<id_index> id_pool::sort() {
  auto ordered = names_;
  std::ranges::sort(ordered, id_before);
  id_pool sorted(ordered);
  auto moved_to = positions_in(sorted);
  *this = std::move(sorted);
  return moved_to;
}

std::vector<id_index> id_pool::positions_in(id_pool const& other) const {
  std::vector<id_index> positions;
  positions.reserve(size());
  for (auto const& name : names_) positions.push_back(other.find(name));
  return positions;
}

}  // namespace tripcast
