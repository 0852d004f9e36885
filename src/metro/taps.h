#pragma once

#include <optional>
#include <vector>

#include "core/clock.h"
#include "core/ids.h"
#include "geo/point.h"

namespace tripcast::metro {

struct tap {
  enum class action : std::uint8_t { board, transfer, exit };

  // A whole number is itself, and other text is -1 less its index in a pool. A tap with no card has no_integer.
  std::int64_t id, card;
  std::uint32_t time;  // epoch_seconds
  id_index stop;       // or no_id
  id_index line;       // or no_id
  std::uint16_t riders = 1;
  action what = action::board;
};

enum class chain_rule : std::uint8_t { exit_tap, next_tap, first_of_day, card_habit, stop_habit, none };
constexpr std::array rule_names{"exit tap", "next tap", "first of day", "card habit", "stop habit", "none"};

// What became of a boarding.
struct chained_trip {
  id_index destination = no_id;
  chain_rule rule = chain_rule::none;
  float confidence = 0;       // the destination's share of the evidence
  int leg = 1;                // of its journey
  bool is_companion = false;  // the card paid for another rider just before
};

struct chain_settings {
  int day_start = 4 * seconds_per_hour;
  double walk_metres = 2000;
  int transfer_seconds = 45 * 60;

  epoch_day day_of_tap(tap const& one) const { return day_of(epoch_seconds{one.time} - day_start); }
};

}  // namespace tripcast::metro
