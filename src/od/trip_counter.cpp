#include "od/trip_counter.h"

#include <algorithm>
#include <tuple>

#include "core/parallel.h"

namespace tripcast::od {

trip_counter::result trip_counter::count(std::set<epoch_day> const& days,
                                         std::function<epoch_seconds(epoch_seconds)> const& time_of,
                                         std::size_t least_devices) {
  std::vector<result> parts(partition_count);
  auto const count_part = [&](std::size_t index) {
    auto trips = records_.take(index);
    std::erase_if(trips, [&](record const& trip) { return !days.contains(day_of(trip.start)); });
    for (auto& trip : trips) trip.start = time_of(trip.start);
    auto const place = [](record const& trip) { return std::tuple(trip.origin, trip.destination, trip.start); };
    std::ranges::sort(trips, {}, [&](record const& trip) { return std::tuple(place(trip), trip.device); });
    for (std::size_t begin = 0, end = 0; begin < trips.size(); begin = end) {
      cell sum{trips[begin].start, trips[begin].origin, trips[begin].destination, 0};
      std::size_t devices = 0;
      for (; end < trips.size() && place(trips[end]) == place(trips[begin]); ++end) {
        sum.trips += trips[end].trips;
        devices += trips[end].device != no_id && (end == begin || trips[end].device != trips[end - 1].device) ? 1 : 0;
      }
      if (devices >= least_devices) {
        parts[index].cells.push_back(sum);
      } else {
        ++parts[index].suppressed_cells;
        parts[index].suppressed_trips += sum.trips;
      }
    }
  };
  parallel_for(context_, partition_count, count_part, "Counting trips");
  result whole;
  for (auto& part : parts) {
    whole.cells.insert(whole.cells.end(), part.cells.begin(), part.cells.end());
    whole.suppressed_cells += part.suppressed_cells;
    whole.suppressed_trips += part.suppressed_trips;
    part = {};
  }
  return whole;
}

}  // namespace tripcast::od
