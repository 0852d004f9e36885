#include "metro/flow_expansion.h"

#include <algorithm>
#include <map>

namespace tripcast::metro {

flow_expansion::flow_expansion(tap_store const& store, int slot_seconds, bool joins_legs, run_context& context)
    : context_(context),
      stops_(store.stops),
      ranks_(stops_.sort()),
      slot_seconds_(slot_seconds),
      first_slot_(store.first_time / slot_seconds_),
      slots_(store.last_time / slot_seconds_ - first_slot_ + 1),
      joins_legs_(joins_legs),
      by_time_(context),
      by_origin_(stops_.size()) {}

void flow_expansion::add(chained_part const& part) {
  for (std::size_t i = 0; i < part.taps.size(); ++i) {
    auto const& one = part.taps[i];
    if (one.what == tap::action::exit || (joins_legs_ && part.trips[i].leg > 1)) continue;
    auto const* last = &part.trips[i];
    for (auto next = i + 1; joins_legs_ && next < part.taps.size() && part.taps[next].card == one.card; ++next) {
      if (part.taps[next].what == tap::action::exit || part.trips[next].is_companion) continue;
      if (part.trips[next].leg == 1) break;
      last = &part.trips[next];
    }
    if (one.stop == no_id) {
      lost_riders += one.riders;
      continue;
    }
    add_record({one.time / slot_seconds_, ranks_[one.stop],
                last->rule < chain_rule::stop_habit ? ranks_[last->destination] : no_id, one.riders});
  }
}

void flow_expansion::add_record(record const& one) {
  by_time_.add(std::size_t{one.slot - first_slot_} * partition_count / slots_, one);
  if (one.destination != no_id) by_origin_[one.origin][one.destination] += one.riders;
}

void flow_expansion::regroup_by_origin(cluster_part& part) {
  std::vector<std::string> dealt(part.count);
  for (std::size_t i = 0; i < partition_count; ++i) {
    for (auto const& one : by_time_.take(i))
      dealt[one.origin % part.count].append(reinterpret_cast<char const*>(&one), sizeof one);
  }
  std::ranges::fill(by_origin_, std::unordered_map<id_index, double>());
  for (auto const& message : part.exchange([&] { return std::move(dealt); })) {
    for (std::size_t at = 0; at < message.size(); at += sizeof(record)) {
      record one{};
      message.copy(reinterpret_cast<char*>(&one), sizeof one, at);
      add_record(one);
    }
  }
}

// The records of one slot and origin, by destination.
void flow_expansion::add_origin(std::span<record const> records, table& batch) {
  constexpr std::size_t most_destinations = 20;
  std::vector<std::pair<id_index, double>> shares;
  double riders = 0, chained = 0;
  for (auto const& one : records) {
    riders += one.riders;
    if (one.destination == no_id) continue;
    if (shares.empty() || shares.back().first != one.destination) shares.emplace_back(one.destination, 0);
    shares.back().second += one.riders;
  }
  if (shares.empty()) {
    shares.assign(by_origin_[records[0].origin].begin(), by_origin_[records[0].origin].end());
    std::ranges::sort(shares, {}, [](auto const& one) { return std::pair(-one.second, one.first); });
    shares.resize(std::min(shares.size(), most_destinations));
    std::ranges::sort(shares);
  }
  for (auto const& one : shares) chained += one.second;
  if (shares.empty()) lost_riders += riders;
  for (auto const [destination, weight] : shares) {
    batch[0].integers.push_back(epoch_seconds{records[0].slot} * slot_seconds_);
    batch[1].add_id(records[0].origin);
    batch[2].add_id(destination);
    batch[3].numbers.push_back(riders * weight / chained);
  }
}

table_stream flow_expansion::rows() {
  if (context_.part) regroup_by_origin(*context_.part);
  auto const add_part = [this](table& batch, std::size_t part) {
    auto records = by_time_.take(part);
    radix_sort(records, [&](record const& one) { return std::min<std::size_t>(one.destination, stops_.size()); });
    auto const group = [&](record const& one) { return one.slot * stops_.size() + one.origin; };
    radix_sort(records, group);
    for (auto first = records.begin(); first != records.end();) {
      auto const end =
          std::find_if(first, records.end(), [&](record const& one) { return group(one) != group(*first); });
      add_origin({first, end}, batch);
      first = end;
    }
  };
  return {{{"time", column_type::clock_time},
           text_column("origin", stops_.names()),
           text_column("destination", stops_.names()),
           {"trips"}},
          partition_count,
          add_part};
}

}  // namespace tripcast::metro
