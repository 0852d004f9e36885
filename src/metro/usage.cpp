#include "metro/usage.h"

#include <algorithm>
#include <set>

#include "core/statistics.h"

namespace tripcast::metro {
namespace {

epoch_day service_day(service_clock const& clock, epoch_seconds time) { return day_of(time - clock.first_second); }

std::vector<epoch_day> days_in(flow_table const& flows, service_clock const& clock) {
  std::set<epoch_day> days;
  for (auto const& [time, cells] : flows.slots) days.insert(service_day(clock, time));
  return {days.begin(), days.end()};
}

}  // namespace

day_profile station_usage::mean(std::vector<double> const& counts, std::size_t station, bool working, std::size_t first,
                                std::size_t end) const {
  day_profile profile(slots);
  double count = 0;
  for (auto day = first; day < std::min(end, days.size()); ++day) {
    if (is_working[day] != working) continue;
    ++count;
    std::ranges::transform(profile, of(counts, day, station), profile.begin(), std::plus{});
  }
  for (auto& value : profile) value = count > 0 ? value / count : no_number;
  return profile;
}

demand mean_demand(flow_table const& flows, service_clock const& clock, calendar const& days, bool by_slot) {
  std::size_t const stations = flows.stations.size(), slots = by_slot ? seconds_per_day / clock.slot_seconds : 0;
  auto const all = days_in(flows, clock);
  auto const working =
      static_cast<double>(std::ranges::count_if(all, [&](epoch_day day) { return days.is_working_day(day); }));
  demand mean{std::vector<double>(stations * stations), std::vector<double>(stations * stations * slots),
              clock.slot_seconds / 60.0};
  for (auto const& [time, cells] : flows.slots) {
    bool const counts_by_slot = by_slot && days.is_working_day(service_day(clock, time));
    for (auto const one : cells) {
      std::size_t const pair = one.origin * stations + one.destination;
      mean.daily[pair] += one.trips / static_cast<double>(all.size());
      if (counts_by_slot) mean.by_slot[pair * slots + second_of_day(time) / clock.slot_seconds] += one.trips / working;
    }
  }
  return mean;
}

station_usage measure_usage(flow_table const& flows, service_clock const& clock, calendar const& days,
                            routing const& routed) {
  std::size_t const stations = flows.stations.size(), slots = seconds_per_day / clock.slot_seconds;
  station_usage usage{clock.slot_seconds, slots, stations, days_in(flows, clock)};
  for (auto const day : usage.days) usage.is_working.push_back(days.is_working_day(day));
  usage.entries = usage.exits = std::vector<double>(usage.days.size() * stations * slots);
  usage.working_trips = usage.rest_trips = std::vector<double>(stations * stations);
  for (auto const& [time, cells] : flows.slots) {
    std::size_t const day = std::ranges::lower_bound(usage.days, service_day(clock, time)) - usage.days.begin(),
                      slot = second_of_day(time) / clock.slot_seconds;
    auto const entries = flows.entries_at(time);
    for (std::size_t station = 0; station < entries.size(); ++station)
      usage.entries[(day * stations + station) * slots + slot] = entries[station];
    auto& trips = usage.is_working[day] ? usage.working_trips : usage.rest_trips;
    auto const days_of_kind = static_cast<double>(std::ranges::count(usage.is_working, usage.is_working[day]));
    for (auto const one : cells) {
      std::size_t const pair = one.origin * stations + one.destination;
      trips[pair] += one.trips / days_of_kind;
      add_delayed({&usage.exits[(day * stations + one.destination) * slots], slots}, slot,
                  or_else(routed.minutes[pair], 0.0) * 60 / clock.slot_seconds, one.trips);
    }
  }
  return usage;
}

}  // namespace tripcast::metro
