#include "city/bus_system.h"

#include <algorithm>
#include <cmath>
#include <format>

#include "city/bump.h"

namespace tripcast::city {
namespace {

constexpr int buses = 10, link_seconds = 80, shared_stops = bus_system::stops / 2, dwell_seconds = 12;
constexpr char const* timezone = "Europe/Berlin";

int due(int trip, int call) { return 6 * seconds_per_hour + trip / 2 * 600 + call * link_seconds; }
int stop_of(int trip, int call) { return trip % 2 == 0 ? call : bus_system::stops - 1 - call; }
// A bus goes out, and comes back fifty minutes later.
int bus_of(int trip) { return (trip / 2 + trip % 2 * 5) % buses; }
std::size_t owner_of(std::size_t route, double stop) { return stop < shared_stops ? route / 2 * 2 : route; }

}  // namespace

geo::point bus_system::place(std::size_t route, double stop) const {
  double const heading = 2.4 * static_cast<double>(route - route % 2) / 2,
               turn = heading + (route % 2 == 0 ? 0.5 : -0.5);
  double const before = 400 * (std::min<double>(stop, shared_stops - 1) - shared_stops + 1),
               after = 400 * std::max(0.0, stop - shared_stops + 1);
  return geo::local_plane({50, 8}).at(before * std::cos(heading) + after * std::cos(turn),
                                      before * std::sin(heading) + after * std::sin(turn));
}

std::map<std::string, std::string> bus_system::feed() const {
  std::map<std::string, std::string> files{
      {"agency.txt",
       std::format("agency_name,agency_url,agency_timezone\nSimulated buses,https://example.org,{}\n", timezone)},
      {"calendar.txt",
       "service_id,monday,tuesday,wednesday,thursday,friday,saturday,sunday,start_date,end_date\ndaily,1,1,1,1,1,1,1,"
       "20250101,20351231\n"},
      {"routes.txt", "route_id,route_short_name,route_type\n"},
      {"stops.txt", "stop_id,stop_name,stop_lat,stop_lon\n"},
      {"trips.txt", "route_id,service_id,trip_id,direction_id,block_id\n"},
      {"stop_times.txt", "trip_id,arrival_time,departure_time,stop_id,stop_sequence,timepoint\n"}};
  for (std::size_t route = 0; route < routes_; ++route) {
    files["routes.txt"] += std::format("{0},{0},3\n", route + 1);
    for (int stop = 0; stop < stops; ++stop) {
      if (owner_of(route, stop) == route)
        files["stops.txt"] += std::format("S{0}-{1},Stop {0}-{1},{2:.6f},{3:.6f}\n", route + 1, stop,
                                          place(route, stop).lat, place(route, stop).lon);
    }
    for (int trip = 0; trip < trips; ++trip) {
      files["trips.txt"] += std::format("{0},daily,T{0}-{1},{2},{0}-{3}\n", route + 1, trip, trip % 2, bus_of(trip));
      for (int call = 0; call < stops; ++call) {
        files["stop_times.txt"] +=
            std::format("T{0}-{1},{2},{2},S{3}-{4},{5},{6:d}\n", route + 1, trip, time_text(due(trip, call)).substr(11),
                        owner_of(route, stop_of(trip, call)) + 1, stop_of(trip, call), call + 1,
                        call % 10 == 0 || call == stops - 1);
      }
    }
  }
  return files;
}

std::vector<double> bus_system::arrivals(std::size_t route, int trip, int day) const {
  auto random = random_.branch(route).branch(day * trips + trip);
  double const driver = std::exp(0.05 * random_.branch(route).branch(-1 - day * buses - bus_of(trip)).normal()),
               peaks = weekday_of(first_day + day) < 5 ? 0.2 : 0.03;
  std::vector times{due(trip, 0) + 40 * std::abs(random.normal())};
  for (int call = 1; call < stops; ++call) {
    int const stop = std::max(stop_of(trip, call), stop_of(trip, call - 1));
    auto link = random_.branch(1'000'000 + (owner_of(route, stop) * stops + stop) * 2 + trip % 2),
         today = link.branch(day);
    double const leaves = call % 10 == 1 ? std::max<double>(times.back(), due(trip, call - 1)) : times.back(),
                 hour = leaves / seconds_per_hour;
    double const jam = today.uniform() < 0.4 ? 1.5 * bump(hour, today.uniform(7, 21), 1) : 0;
    times.push_back(leaves + link.uniform(55, 85) * driver *
                                 (1 + peaks * (bump(hour, 8, 1) + bump(hour, 17, 1.5)) + jam) *
                                 std::exp(0.15 * random.normal()));
  }
  return times;
}

table_stream bus_system::positions(int days) const {
  std::vector<std::string> vehicles, trip_ids, route_ids;
  for (std::size_t route = 1; route <= routes_; ++route) {
    route_ids.push_back(std::to_string(route));
    for (int bus = 0; bus < buses; ++bus) vehicles.push_back(std::format("B{}-{}", route, bus));
    for (int trip = 0; trip < trips; ++trip) trip_ids.push_back(std::format("T{}-{}", route, trip));
  }
  auto const add_route_day = [*this, clock = local_clock(timezone)](table& batch, std::size_t part) mutable {
    auto const day = static_cast<int>(part / routes_);
    std::size_t const route = part % routes_;
    auto noise = random_.branch(2'000'000 + part);
    for (int trip = 0; trip < trips; ++trip) {
      auto const times = arrivals(route, trip, day);
      for (int second = due(trip, 0) - 120 + bus_of(trip); second < times.back() + 45; second += 30) {
        auto const next =
            std::clamp<std::ptrdiff_t>(std::ranges::upper_bound(times, second) - times.begin(), 1, stops - 1);
        double const waits = next == 1 ? 0 : dwell_seconds,
                     moved = std::clamp((second - times[next - 1] - waits) / (times[next] - times[next - 1] - waits),
                                        0.0, 1.0);
        double const calls = static_cast<double>(next - 1) + moved, spread = noise.uniform() < 0.003 ? 800 : 6;
        auto const at = geo::local_plane(place(route, trip % 2 == 0 ? calls : stops - 1 - calls))
                            .at(spread * noise.normal(), spread * noise.normal());
        std::array<std::size_t, 3> const ids{route * buses + bus_of(trip), route * trips + trip, route};
        batch[0].integers.push_back(clock.to_instant(midnight_of(first_day + day) + second));
        for (std::size_t j = 0; j < ids.size(); ++j) batch[j + 1].add_id(static_cast<id_index>(ids.at(j)));
        batch[4].numbers.push_back(std::round(at.lat * 1e6) / 1e6);
        batch[5].numbers.push_back(std::round(at.lon * 1e6) / 1e6);
      }
    }
  };
  return {{{"timestamp", column_type::instant},
           text_column("vehicle_id", vehicles),
           text_column("trip_id", trip_ids),
           text_column("route_id", route_ids),
           {"latitude"},
           {"longitude"}},
          days * routes_,
          add_route_day};
}

}  // namespace tripcast::city
