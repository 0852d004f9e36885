#include "metro/tap_store.h"

#include <algorithm>
#include <utility>

#include "core/model_file.h"
#include "core/parallel.h"
#include "core/random.h"
#include "core/table.h"

namespace tripcast::metro {
namespace {

id_index commonest(std::vector<id_index>& stops, line_stops const& order) {
  std::ranges::sort(stops, {}, [&](id_index stop) { return order.rank(stop); });
  std::pair<std::ptrdiff_t, id_index> best{0, no_id};
  for (auto first = stops.begin(); first != stops.end();) {
    auto const end = std::find_if(first, stops.end(), [&](id_index stop) { return stop != *first; });
    if (end - first > best.first) best = {end - first, *first};
    first = end;
  }
  return best.second;
}

}  // namespace

void tap_store::add(tap const& one) {
  bool const is_named = one.card < 0 && one.card != no_integer;
  parts_.add(is_named ? partition_of_(static_cast<id_index>(-1 - one.card))
                      : scramble(one.card == no_integer ? one.time : one.card) % partition_count,
             one);
  if (one.line != no_id && one.stop != no_id) ++boardings_[std::uint64_t{one.line} << 32 | one.stop];
  first_time = std::min(first_time, one.time);
  last_time = std::max(last_time, one.time);
  ++size_;
}

void tap_store::spell_tap_numbers() {
  for (std::size_t part = 0; part < partition_count && tap_names.size() > 0; ++part) {
    for (auto one : parts_.take(part)) {
      if (one.id >= 0) one.id = -1 - std::int64_t{tap_names.add(std::to_string(one.id))};
      parts_.add(part, one);
    }
  }
}

std::vector<tap> tap_store::sorted(std::vector<tap> taps) const {
  auto const before = [](std::int64_t a, std::int64_t b, id_pool const& names) {
    bool const are_named = a < 0 && b < 0 && a != no_integer && b != no_integer;
    return are_named ? id_before(names[-1 - a], names[-1 - b])
                     : static_cast<std::uint64_t>(a) < static_cast<std::uint64_t>(b);
  };
  radix_sort(taps, [](tap const& one) { return one.time; });
  bool const has_names = card_names.size() > 0;
  if (has_names)
    std::ranges::stable_sort(
        taps, [&](tap const& a, tap const& b) { return a.card != b.card && before(a.card, b.card, card_names); });
  if (!has_names)
    radix_sort(taps,
               [](tap const& one) { return one.card == no_integer ? 0 : static_cast<std::uint64_t>(one.card) + 1; });
  for (auto first = taps.begin(); first != taps.end();) {
    auto const end = std::find_if(first, taps.end(),
                                  [&](tap const& one) { return one.time != first->time || one.card != first->card; });
    if (end - first > 1)
      std::sort(first, end, [&](tap const& a, tap const& b) { return before(a.id, b.id, tap_names); });
    first = end;
  }
  return taps;
}

// Home is where its days begin. Work is where it boards after five hours or more away on a working day.
std::array<id_index, 2> tap_store::home_and_work(std::span<tap const> card) const {
  thread_local std::vector<id_index> firsts, returns;
  firsts.clear(), returns.clear();
  tap const* before = nullptr;
  for (auto const& one : card) {
    if (one.what == tap::action::exit || one.stop == no_id) continue;
    auto const day = settings_.day_of_tap(one);
    if (before == nullptr || settings_.day_of_tap(*before) != day) {
      firsts.push_back(one.stop);
    } else if (one.time - before->time >= 5 * seconds_per_hour && days_.is_working_day(day)) {
      returns.push_back(one.stop);
    }
    before = &one;
  }
  auto const home = commonest(firsts, line_stops_);
  std::erase(returns, home);
  return {home, commonest(returns, line_stops_)};
}

chained_part tap_store::chain(std::vector<tap> taps, stop_habits const* habits) const {
  chained_part part{std::move(taps)};
  part.trips.resize(part.taps.size());
  card_chainer chainer(line_stops_, habits, settings_);
  for (std::size_t first = 0, end = 0; first < part.taps.size(); first = end) {
    auto const card = part.taps[first].card;
    for (end = first + 1; end < part.taps.size() && part.taps[end].card == card && card != no_integer;) ++end;
    std::span<tap const> const own(&part.taps[first], end - first);
    chainer.chain(own, {&part.trips[first], end - first});
    if (card != no_integer && habits != nullptr) part.homes_and_work.push_back(home_and_work(own));
  }
  return part;
}

std::vector<tap_store::finding> tap_store::shared(std::vector<finding> own) {
  if (!context_.part) return own;
  auto const write = [&] {
    model_file message{"taps",
                       {{"stops", stops.names()},
                        {"lines", lines.names()},
                        {"size", size_},
                        {"first", first_time},
                        {"last", last_time}}};
    message.put("findings", own);
    return std::vector{model_bytes(message)};
  };
  auto const messages = context_.part->exchange(write);
  own.clear();
  size_ = 0;
  for (auto const& bytes : messages) {
    auto const message = parse_model(bytes, "a part's message", "taps");
    auto const places_of = [&](char const* name, id_pool& pool) {
      std::vector<id_index> places;
      for (auto const& id : message.header[name]) places.push_back(pool.add(id.get<std::string>()));
      return [places](id_index index) { return index != no_id ? places[index] : no_id; };
    };
    auto const stop = places_of("stops", stops), line = places_of("lines", lines);
    for (auto const& one : message.get<finding>("findings"))
      own.emplace_back(line(one.line), stop(one.stop), stop(one.destination), one.time, one.count);
    size_ += message.header["size"].get<std::size_t>();
    first_time = std::min(first_time, message.header["first"].get<std::uint32_t>());
    last_time = std::max(last_time, message.header["last"].get<std::uint32_t>());
  }
  return own;
}

void tap_store::finish(std::vector<std::optional<geo::point>> places) {
  constexpr std::size_t enough_taps = 1'500'000;
  std::vector<finding> found;
  found.reserve(boardings_.size());
  for (auto const& [key, count] : boardings_)
    found.emplace_back(key >> 32, static_cast<id_index>(key), no_id, 0, count);
  for (auto const& one : shared(std::exchange(found, {}))) line_stops_.add_boardings(one.line, one.stop, one.count);
  line_stops_.finish(std::move(places), id_pool(stops).sort());
  std::vector<chained_part> sample(
      std::clamp<std::size_t>(partition_count * enough_taps / (size_ + 1), 1, partition_count));
  parallel_for(
      context_, sample.size(), [&](std::size_t i) { sample[i] = chain(sorted(parts_.take(i)), nullptr); },
      "Learning the stops' habits");
  for (auto& part : sample) {
    for (std::size_t i = 0; i < part.taps.size(); ++i) {
      auto const& one = part.taps[i];
      if (part.trips[i].rule <= chain_rule::first_of_day)
        found.emplace_back(one.line, one.stop, part.trips[i].destination, one.time, 1);
    }
    learnt_from_.push_back(std::move(part.taps));
  }
  for (auto const& one : shared(std::move(found)))
    habits_.add({.time = one.time, .stop = one.stop, .line = one.line}, one.destination);
  habits_.finish(line_stops_);
}

chained_part tap_store::take(std::size_t part) {
  return chain(part < learnt_from_.size() ? std::move(learnt_from_[part]) : sorted(parts_.take(part)), &habits_);
}

}  // namespace tripcast::metro
