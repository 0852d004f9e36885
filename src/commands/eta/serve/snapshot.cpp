#include "commands/eta/serve/snapshot.h"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

#include "core/parallel.h"
#include "io/gtfs.h"
#include "io/realtime_writer.h"

namespace tripcast::commands::serve {
namespace {

using eta::outlook;

double rounded(double degrees) { return std::round(degrees * 1e5) / 1e5; }

json network_json(geo::timetable const& feed, eta::route_lines const& lines) {
  json stops = json::array(), paths = json::array();
  for (auto const& [id, stop] : std::views::zip(feed.stop_ids.names(), feed.stops)) {
    if (stop.parent != no_id || stop.place == geo::point{}) continue;
    stops.push_back(
        {{"stop_id", id}, {"name", stop.name}, {"lat", rounded(stop.place.lat)}, {"lon", rounded(stop.place.lon)}});
  }
  for (auto const& trips : lines.trips) {
    auto const& trip = feed.trips[trips[0]];
    json points = json::array();
    geo::point last{};
    auto const add = [&](geo::point place) {
      if (geo::metres_between(last, place) > 25)
        points.push_back({rounded(place.lat), rounded(place.lon)}), last = place;
    };
    if (trip.shape != no_id) std::ranges::for_each(feed.shapes[trip.shape], add);
    if (points.empty())
      std::ranges::for_each(trip.calls, add, [&](auto const& call) { return feed.stops[call.stop].place; });
    paths.push_back({{"route_id", feed.route_ids[trip.route]}, {"points", std::move(points)}});
  }
  return {{"timezone", feed.timezone}, {"stops", std::move(stops)}, {"lines", std::move(paths)}};
}

// GTFS-Realtime wants times that rise strictly, and a rider wants none in the past.
void make_rising(outlook& run, std::uint32_t now) {
  std::uint32_t least = 0;
  for (auto const& [i, call] : run.calls | std::views::enumerate) {
    if (std::cmp_equal(i, run.next)) least = std::max(least, now + 1);
    if (call.arrival == 0) continue;
    call.arrival = std::max(call.arrival, least);
    call.low = std::clamp(call.low, std::cmp_less(i, run.next) ? call.arrival : now, call.arrival);
    call.high = std::max(call.high, call.arrival);
    least = call.arrival + 1;
  }
}

struct feed_parts {
  std::string updates, positions, vehicles;

  void add(outlook const& run, network const& city, std::uint32_t now) {
    auto const& feed = city.feed;
    auto const& trip = feed.trips[run.trip];
    auto date = date_text(run.day);
    std::erase(date, '-');
    auto const start = run.start_time != eta::no_start ? io::service_time_text(run.start_time) : "";
    io::realtime_trip const name{feed.trip_ids[run.trip],
                                 feed.route_ids[trip.route],
                                 date,
                                 start,
                                 run.state != outlook::stage::left ? std::string_view(run.vehicle) : "",
                                 trip.direction,
                                 std::ranges::contains(trip.frequencies, false, &geo::timetable::frequency::is_exact),
                                 run.updated};
    std::vector<io::realtime_stop> stops;
    stops.reserve(run.calls.size());
    for (std::size_t i = 0; i < run.calls.size(); ++i) {
      auto const [arrival, low, high] = run.calls[i];
      auto const due = run.origin + eta::due_seconds(trip, i);
      std::string_view const stop = feed.stop_ids[trip.calls[i].stop];
      // A stop that was passed early stays until it was due, or readers would go back to the timetable.
      if (i < run.next && (arrival == 0 || due < now || name.is_unscheduled)) continue;
      if (!stops.empty() && stops.back().stop == stop) continue;
      stops.push_back({stop, trip.calls[i].sequence, i == 0, arrival,
                       name.is_unscheduled ? std::nullopt : std::optional(static_cast<int>(arrival - due)),
                       i < run.next ? 0 : std::max(1, static_cast<int>(high - low))});
    }
    if (!stops.empty()) io::append_trip_update(updates, name, stops);
    if (run.state != outlook::stage::under_way) return;
    auto const& call =
        trip.calls[std::min(run.is_at_stop && run.next > 0 ? run.next - 1 : run.next, trip.calls.size() - 1)];
    io::append_vehicle_position(positions, name, run.place, {feed.stop_ids[call.stop], call.sequence}, run.is_at_stop);
    auto entry = city.describe(run);
    entry["lat"] = rounded(run.place.lat), entry["lon"] = rounded(run.place.lon);
    vehicles += "," + to_text(entry);
  }
};

}  // namespace

network::network(geo::timetable timetable, double radius, run_context const& context)
    : feed(std::move(timetable)),
      lines(feed, radius, context),
      description(share(to_text(network_json(feed, lines)))) {}

json network::describe(outlook const& run) const {
  auto const& trip = feed.trips[run.trip];
  json entry = json::object();
  entry.get_ref<json::object_t&>().reserve(14);
  entry["vehicle_id"] = run.vehicle;
  entry["trip_id"] = feed.trip_ids[run.trip];
  entry["route_id"] = feed.route_ids[trip.route];
  entry["route"] = feed.route_names[trip.route];
  entry["destination"] = feed.stops[trip.calls.back().stop].name;
  entry["updated_at"] = run.updated;
  return entry;
}

snapshot::snapshot(std::shared_ptr<network const> its_network, std::vector<outlook> outlooks, std::uint32_t time,
                   run_context const& context)
    : city(std::move(its_network)), now(time), runs(std::move(outlooks)), visits(city->feed.stops.size()) {
  constexpr std::size_t together = 256;
  std::vector<feed_parts> parts(block_count(runs.size(), together));
  parallel_blocks(context, runs.size(), together, [&](std::size_t begin, std::size_t end) {
    for (auto& run : std::span(runs).subspan(begin, end - begin)) {
      make_rising(run, now);
      parts[begin / together].add(run, *city, now);
    }
  });
  auto const joined = [&](std::string text, std::string feed_parts::* field) {
    for (auto const& part : parts) text += part.*field;
    return text;
  };
  trip_updates = share(joined(io::realtime_header(now), &feed_parts::updates));
  vehicle_positions = share(joined(io::realtime_header(now), &feed_parts::positions));
  vehicles = share(R"({"time":)" + std::to_string(now) + R"(,"vehicles":[)" +
                   joined("", &feed_parts::vehicles).erase(0, 1) + "]}");
  for (std::uint32_t i = 0; i < runs.size(); ++i) {
    vehicle_count += runs[i].state == outlook::stage::under_way ? 1 : 0;
    for (auto call = static_cast<std::uint32_t>(runs[i].next); call < runs[i].calls.size(); ++call, ++forecast_count) {
      auto const stop = city->feed.trips[runs[i].trip].calls[call].stop;
      visits[stop].emplace_back(i, call);
      if (auto const station = city->feed.stops[stop].parent; station != no_id) visits[station].emplace_back(i, call);
    }
  }
}

}  // namespace tripcast::commands::serve
