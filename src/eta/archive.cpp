#include "eta/archive.h"

#include <algorithm>
#include <utility>

#include "core/model_file.h"
#include "core/parallel.h"

namespace tripcast::eta {
namespace {

struct track_head {
  id_index trip, vehicle;
  epoch_day day;
  int start_time;
  std::size_t passages;
};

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
  std::vector<track> tracks;
  for (std::size_t part = 0; part < partition_count; ++part) {
    std::ranges::move(found[part], std::back_inserter(tracks));
    std::ranges::transform(outcomes, tallies[part], outcomes.begin(), std::plus{});
  }
  return tracks;
}

std::vector<track> merge_runs(std::vector<track> tracks, geo::timetable const& feed, id_pool const& vehicles) {
  std::vector<track> runs;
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

std::vector<std::string> deal_by_trip(std::span<track const> tracks, id_pool const& vehicles, std::size_t parts) {
  std::vector<std::vector<track_head>> heads(parts);
  std::vector<std::vector<track::passage>> stops(parts);
  for (auto const& one : tracks) {
    heads[one.trip % parts].emplace_back(one.trip, one.vehicle, one.day, one.start_time, one.passages);
    stops[one.trip % parts].append_range(one.stops);
  }
  std::vector<std::string> messages;
  for (std::size_t part = 0; part < parts; ++part) {
    model_file message{"tracks", {{"vehicles", vehicles.names()}}};
    message.put("heads", heads[part]), message.put("stops", stops[part]);
    messages.push_back(model_bytes(message));
  }
  return messages;
}

std::vector<track> tracks_in(std::span<std::string const> messages, geo::timetable const& feed, id_pool& vehicles) {
  std::vector<track> tracks;
  for (auto const& bytes : messages) {
    auto const message = parse_model(bytes, "a part's message", "tracks");
    auto const stops = message.get<track::passage>("stops");
    for (auto next = stops.begin(); auto const& head : message.get<track_head>("heads")) {
      auto const first = std::exchange(next, next + std::ssize(feed.trips.at(head.trip).calls));
      tracks.push_back({head.trip,
                        vehicles.add(message.header["vehicles"][head.vehicle].get<std::string>()),
                        head.day,
                        head.start_time,
                        {first, next},
                        head.passages});
    }
  }
  return tracks;
}

}  // namespace tripcast::eta
