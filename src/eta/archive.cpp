#include "eta/archive.h"

#include <algorithm>

#include "core/parallel.h"

namespace tripcast::eta {
namespace {

void extend(track& fullest, track const& other) {
  auto const is_seen = [](track::passage one) { return one.known != 0; };
  auto const first = static_cast<std::size_t>(std::ranges::find_if(fullest.stops, is_seen) - fullest.stops.begin());
  auto const last = static_cast<std::size_t>(fullest.stops.rend() -
                                             std::find_if(fullest.stops.rbegin(), fullest.stops.rend(), is_seen)) -
                    1;
  auto const began = std::max(fullest.stops[first].arrival, first == 0 ? fullest.stops[0].departure : 0),
             ended = fullest.stops[last].known;
  for (std::size_t i = 0; i < other.stops.size(); ++i) {
    auto const& own = other.stops[i];
    bool const fits =
        (i < first && own.known <= began && began - own.known < seconds_per_hour && other.vehicle != fullest.vehicle) ||
        (i > last && own.arrival >= ended);
    if (is_seen(own) && fits) fullest.stops[i] = own, ++fullest.passages;
  }
}

}  // namespace

std::vector<track> archive::match(geo::timetable const& feed, route_lines const& lines) {
  std::vector<std::vector<track>> found(partition_count);
  std::vector<decltype(outcomes)> tallies(partition_count);
  matcher const fresh(feed, lines);
  parallel_for(
      context_, partition_count,
      [&](std::size_t part) {
        auto reports = parts_.take(part);
        radix_sort(reports, [](position_report const& one) { return one.time; });
        radix_sort(reports, [](position_report const& one) { return one.vehicle; });
        for (auto next = reports.begin(); next != reports.end();) {
          auto vehicle = fresh;
          for (auto const id = next->vehicle; next != reports.end() && next->vehicle == id;) {
            auto const end = std::find_if(next, reports.end(),
                                          [&](auto const& one) { return one.time != next->time || one.vehicle != id; });
            if (end - next > 1)
              std::ranges::sort(next, end, {}, [](auto const& one) { return std::tuple(one.trip, one.lat, one.lon); });
            for (; next != end; ++next) ++tallies[part].at(static_cast<std::size_t>(vehicle.add(*next)));
          }
          std::ranges::move(vehicle.finish(), std::back_inserter(found[part]));
        }
      },
      "Matching");
  std::vector<track> tracks, runs;
  for (std::size_t part = 0; part < partition_count; ++part) {
    std::ranges::move(found[part], std::back_inserter(tracks));
    std::ranges::transform(outcomes, tallies[part], outcomes.begin(), std::plus{});
  }
  auto const trip_ranks = id_pool(feed.trip_ids).sort(), vehicle_ranks = id_pool(vehicles).sort();
  auto const run_of = [&](track const& one) { return std::tuple(one.day, trip_ranks[one.trip], one.start_time); };
  std::ranges::stable_sort(tracks, {}, [&](track const& one) {
    return std::tuple(run_of(one), -static_cast<int>(one.passages), vehicle_ranks[one.vehicle]);
  });
  for (auto& one : tracks) {
    if (!runs.empty() && run_of(runs.back()) == run_of(one)) {
      extend(runs.back(), one);
    } else {
      runs.push_back(std::move(one));
    }
  }
  return runs;
}

}  // namespace tripcast::eta
