#include "od/trip_extraction.h"

#include <set>

#include "core/parallel.h"

namespace tripcast::od {
namespace {

// Calls visit with each run of items that have the same device.
template <typename Item>
void for_each_device(std::vector<Item>& items, auto const& visit) {
  for (std::size_t begin = 0, end = 0; begin < items.size(); begin = end) {
    while (end < items.size() && items[end].device == items[begin].device) ++end;
    visit(std::span(items).subspan(begin, end - begin));
  }
}

template <std::size_t Size>
void count_in(std::array<double, Size>& histogram, double position) {
  ++histogram.at(static_cast<std::size_t>(std::min<double>(position, Size - 1)));
}

}  // namespace

std::vector<trip_matrix::cell> trip_statistics::strongest_flows(std::size_t count, std::size_t least_devices) const {
  std::vector<trip_matrix::cell> found;
  for (auto const& [pair, one] : flows) {
    if (pair.first != pair.second && one.devices >= least_devices)
      found.push_back({pair.first, pair.second, 0, static_cast<double>(one.trips)});
  }
  std::ranges::stable_sort(found, std::greater{}, &trip_matrix::cell::trips);
  found.resize(std::min(count, found.size()));
  return found;
}

trip_extractor::trip_extractor(geo::zones const& city, run_context& context)
    : locator_(city), context_(context), fixes_(context) {}

std::size_t trip_extractor::batches() const { return block_count(partition_count, 4 * context_.threads); }

std::vector<zoned_trip> trip_extractor::trips_of(std::vector<fix> fixes, trace_counts& counts) const {
  radix_sort(fixes, [](fix const& one) { return std::uint32_t{one.device}; });
  std::vector<std::span<fix const>> traces;
  for_each_device(fixes, [&](std::span<fix const> trace) { traces.push_back(trace); });
  std::ranges::sort(traces, id_before, [&](auto trace) -> std::string_view { return devices[trace[0].device]; });

  std::vector<trip> trips;
  std::vector<fix> trace;
  for (auto const unsorted : traces) {
    context_.check_stop();
    trace.assign(unsorted.begin(), unsorted.end());
    radix_sort(trace, [](fix const& one) { return one.time; });
    find_trips(trace, rules, trips, counts);
  }
  std::vector<zoned_trip> zoned;
  zoned.reserve(trips.size());
  for (auto const& one : trips) zoned.push_back({one, locator_.locate(one.from), locator_.locate(one.to)});
  return zoned;
}

std::vector<zoned_trip> trip_extractor::take_batch(std::size_t batch) {
  std::size_t const size = 4 * context_.threads, first = batch * size, count = std::min(size, partition_count - first);
  std::vector<std::vector<zoned_trip>> parts(count);
  std::vector<trace_counts> counts(count);
  parallel_for(context_, count, [&](std::size_t i) { parts[i] = trips_of(fixes_.take(first + i), counts[i]); });
  std::vector<zoned_trip> trips;
  for (std::size_t i = 0; i < count; ++i) {
    statistics_.counts.add(counts[i]);
    trips.insert(trips.end(), parts[i].begin(), parts[i].end());
  }
  for_each_device(trips, [&](std::span<zoned_trip const> one_device) { tally(one_device); });
  return trips;
}

void trip_extractor::tally(std::span<zoned_trip const> one_device) {
  auto& all = statistics_;
  ++all.devices_with_trips;
  std::set<std::pair<id_index, id_index>> travelled;
  for (auto const& one : one_device) {
    ++all.trips;
    count_in(all.by_hour, hour_of(clock ? clock->to_local(one.start) : one.start));
    count_in(all.by_duration, static_cast<double>(one.end - one.start) / 60 / trip_statistics::step_minutes);
    count_in(all.by_length, geo::metres_between(one.from, one.to) / 1000 / trip_statistics::step_km);
    all.ends_inside += (one.origin != no_id ? 1 : 0) + (one.destination != no_id ? 1 : 0);
    if (one.origin == no_id || one.destination == no_id) continue;
    ++all.inside_zones;
    if (!counts_flows) continue;
    auto& flow = all.flows[{one.origin, one.destination}];
    ++flow.trips;
    flow.devices += travelled.emplace(one.origin, one.destination).second ? 1 : 0;
  }
}

}  // namespace tripcast::od
