#include "metro/card_chain.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/random.h"

namespace tripcast::metro {
namespace {

constexpr int companion_seconds = 120, longest_ride_seconds = 4 * seconds_per_hour;
constexpr std::size_t habit_reach = 40;  // boardings on either side, which bounds the work on a busy card
// The weight of each kind of evidence. A card's habits together weigh at most `habit_weight`.
constexpr float next_tap_weight = 4, first_of_day_weight = 1, next_day_weight = 0.8F, habit_weight = 2.4F,
                stop_weight = 0.12F, doubt = 0.5F;

// Of the part of the day, and of the whole day.
std::array<std::uint64_t, 2> habit_keys(tap const& one) {
  auto const place = scramble(std::uint64_t{one.line} << 32 | one.stop);
  return {place + (hour_of(one.time) < 12 ? 1 : 2), place};
}

}  // namespace

void stop_habits::add(tap const& boarding, id_index destination) {
  for (auto const key : habit_keys(boarding)) ++counts_[{key, destination}];
}

void stop_habits::finish(line_stops const& stops) {
  boost::unordered_flat_map<std::uint64_t, float> totals;
  for (auto const& [trip, count] : counts_) totals[trip.first] += count;
  for (auto const& [trip, count] : std::exchange(counts_, {})) {
    auto const [key, stop] = trip;
    float const share = count / (totals[key] + 3);
    auto& best = commonest_[key];
    if (share > best.share || (share == best.share && stops.rank(stop) < stops.rank(best.destination)))
      best = {stop, share};
  }
}

stop_habits::habit stop_habits::commonest(tap const& boarding) const {
  habit best;
  for (auto const key : habit_keys(boarding)) {
    if (auto const found = commonest_.find(key); found != commonest_.end() && found->second.share > best.share)
      best = found->second;
  }
  return best;
}

void card_chainer::list_boardings(std::span<tap const> taps, std::span<chained_trip> trips) {
  boardings_.clear();
  for (std::size_t i = 0; i < taps.size(); ++i) {
    auto const& one = taps[i];
    auto const* before = boardings_.empty() ? nullptr : boardings_.back().own;
    trips[i] = {};
    if (one.what == tap::action::exit) {
      if (before == nullptr || one.stop == no_id || one.time - before->time > longest_ride_seconds) continue;
      if (auto& trip = *boardings_.back().trip; trip.rule == chain_rule::none)
        trip = {one.stop, chain_rule::exit_tap, 1};
    } else if (before != nullptr && one.stop == before->stop && one.line == before->line &&
               one.time - before->time <= companion_seconds && boardings_.back().trip->rule == chain_rule::none) {
      trips[i].is_companion = true;
    } else {
      boardings_.push_back({&one, &trips[i], settings_.day_of_tap(one), one.stop, one.line,
                            static_cast<float>(second_of_day(one.time)) / seconds_per_hour});
    }
  }
}

// The stop of the boarded line that serves `target`, weighed down by the walk.
card_chainer::vote card_chainer::toward(boarding const& from, id_index target, float weight, chain_rule rule) {
  line_stops::alighting found{target};
  if (target != no_id && from.own->line != no_id) {
    auto const [entry, is_new] = nearest_.try_emplace(std::uint64_t{from.own->line} << 32 | target);
    if (is_new) entry->second = stops_.nearest(from.own->line, target);
    found = entry->second;
  }
  if (found.stop == no_id || found.stop == from.own->stop || found.metres > settings_.walk_metres)
    return {no_id, 0, rule};
  return {found.stop, weight / (1 + found.metres * found.metres * 1e-6F), rule};
}

void card_chainer::find_anchors(std::size_t index, std::size_t first_of_day) {
  auto& from = boardings_[index];
  from.anchors.fill({no_id, 0, chain_rule::none});
  if (from.own->stop == no_id) return;
  auto const* next = index + 1 < boardings_.size() ? &boardings_[index + 1] : nullptr;
  bool const is_last = next == nullptr || next->day != from.day;
  if (!is_last) from.anchors[0] = toward(from, next->own->stop, next_tap_weight, chain_rule::next_tap);
  // A next tap that is of no use may have the wrong place or order, so the one after it is tried.
  if (!is_last && from.anchors[0].stop == no_id && from.own->line != no_id && index + 2 < boardings_.size() &&
      boardings_[index + 2].day == from.day) {
    from.anchors[2] = toward(from, boardings_[index + 2].own->stop, first_of_day_weight, chain_rule::next_tap);
  }
  from.anchors[1] = toward(from, boardings_[first_of_day].own->stop,
                           is_last ? first_of_day_weight : first_of_day_weight / 4, chain_rule::first_of_day);
  if (is_last && next != nullptr) {
    from.anchors[2] =
        toward(from, next->own->stop, next_day_weight / std::sqrt(static_cast<float>(next->day - from.day)),
               chain_rule::next_tap);
  }
}

void card_chainer::add_vote(vote one) {
  if (one.stop == no_id) return;
  auto const same = std::ranges::find(votes_, one.stop, &vote::stop);
  if (same == votes_.end()) return votes_.push_back(one);
  same->weight += one.weight;
}

// The card's other trips from this stop, most of all those at this time of day; the reverse of its trips to here; and,
// faintly, wherever else it boards.
float card_chainer::add_habit_votes(std::size_t index) {
  auto const& from = boardings_[index];
  std::size_t const first = index - std::min(index, habit_reach),
                    end = std::min(boardings_.size(), index + habit_reach + 1);
  // Which test holds is a matter of chance, so they are all arithmetic, with no branch to mispredict.
  std::array<id_index, 8 * habit_reach + 1> found;
  std::array<std::size_t, 2 * habit_reach + 1> from_here;
  std::size_t count = 0, count_from_here = 0;
  float total = 1.5F;
  auto const add = [&](id_index stop, float weight) {
    weight *= static_cast<float>(static_cast<int>(stop != no_id) & static_cast<int>(stop != from.stop));
    found[count++] = stop;
    habit_weights_[stop + 1] += weight, total += weight;
  };
  for (auto i = first; i < end; ++i) {
    auto const& other = boardings_[i];
    int const is_same_line = static_cast<int>(other.line == from.line),
              leads_here = static_cast<int>(other.anchors[0].stop == from.stop) |
                           static_cast<int>(other.anchors[1].stop == from.stop);
    from_here[count_from_here] = i;
    count_from_here += is_same_line & static_cast<int>(other.stop == from.stop) & static_cast<int>(i != index);
    add(other.stop, 0.03F * static_cast<float>(is_same_line * (1 + 4 * leads_here)));
  }
  for (auto const i : std::span(from_here).first(count_from_here)) {
    auto const& other = boardings_[i];
    float const hours = other.hour - from.hour, likeness = 0.3F + 0.7F / (1 + hours * hours / 2);
    if (other.trip->rule == chain_rule::exit_tap) {
      add(other.trip->destination, 2 * likeness);
      continue;
    }
    for (auto const& anchor : other.anchors) add(anchor.stop, likeness * std::min(1.0F, anchor.weight / 2));
  }
  float const scale = habit_weight / total;
  float rest = total - 1.5F;
  auto const take = [&](id_index stop) {
    float const weight = std::exchange(habit_weights_[stop + 1], 0.0F);
    rest -= weight;
    return scale * weight;
  };
  for (auto& one : votes_) {
    float const weight = take(one.stop);
    one.weight += weight;
    if (weight > 0) one.rule = std::min(one.rule, chain_rule::card_habit);
  }
  auto const stops = std::span(found).first(count);
  float most = 0;
  for (auto const stop : stops) most = std::max(most, habit_weights_[stop + 1]);
  if (most > 0) {
    auto const best = *std::ranges::find(stops, most, [&](id_index stop) { return habit_weights_[stop + 1]; });
    votes_.push_back({best, take(best), chain_rule::card_habit});
  }
  for (auto const stop : stops) habit_weights_[stop + 1] = 0;
  return scale * rest;
}

void card_chainer::decide(std::size_t index) {
  auto const& from = boardings_[index];
  if (from.own->stop == no_id || from.trip->rule == chain_rule::exit_tap) return;
  votes_.clear();
  for (auto const anchor : from.anchors) add_vote(anchor);
  // Habits cannot outweigh a next tap within an easy walk, so they are not even counted.
  bool const is_settled = from.anchors[0].weight > habit_weight + stop_weight;
  float total = doubt;
  if (!is_settled && habits_ != nullptr) {
    auto const [destination, share] = habits_->commonest(*from.own);
    add_vote({destination, stop_weight * (0.2F + share), chain_rule::stop_habit});
    total += add_habit_votes(index);
  }
  if (votes_.empty()) return;
  for (auto const& one : votes_) total += one.weight;
  auto const best = std::ranges::max(votes_, {}, &vote::weight);
  *from.trip = {best.stop, best.rule, best.weight / total};
}

// A transfer is a boarding of another line soon after, that does not lead back to where the journey began.
void card_chainer::number_legs() {
  constexpr double back_again_metres = 400;
  for (std::size_t i = 1, first = 0; i < boardings_.size(); ++i) {
    auto const &before = boardings_[i - 1], &own = boardings_[i];
    auto const began = boardings_[first].own->stop, ends = own.trip->destination;
    bool const leads_back = began != no_id && ends != no_id && stops_.metres(began, ends) <= back_again_metres;
    bool const is_soon = std::cmp_less_equal(own.own->time - before.own->time, settings_.transfer_seconds);
    bool const is_transfer = (own.own->what == tap::action::transfer && own.day == before.day) ||
                             (is_soon && own.own->line != before.own->line && !leads_back);
    own.trip->leg = is_transfer ? before.trip->leg + 1 : 1;
    if (!is_transfer) first = i;
  }
}

void card_chainer::chain(std::span<tap const> taps, std::span<chained_trip> trips) {
  list_boardings(taps, trips);
  for (std::size_t i = 0, first = 0; i < boardings_.size(); ++i) {
    if (boardings_[i].day != boardings_[first].day || boardings_[first].own->stop == no_id) first = i;
    find_anchors(i, first);
  }
  for (std::size_t i = 0; i < boardings_.size(); ++i) decide(i);
  number_legs();
  for (std::size_t i = 0, payer = 0; i < trips.size(); ++i) {
    if (!trips[i].is_companion) {
      payer = taps[i].what == tap::action::exit ? payer : i;
      continue;
    }
    trips[i] = trips[payer];
    trips[i].is_companion = true;
  }
}

}  // namespace tripcast::metro
