#include "eta/live/tracker.h"

#include <map>

#include "commands/demo.h"
#include "io/gtfs.h"
#include "io/time_text.h"
#include "workspace.h"

namespace tripcast {
namespace {

class tracking : public workspace {
 protected:
  tracking() {
    io::session files({}, context);
    commands::write_bus_inputs({2, 0}, 1, ".", ".csv", files);
    feed = io::read_gtfs("gtfs", context);
    // Without wild fixes, or a late bus on two trips at once, since `eta arrivals` settles what they lead to with
    // hindsight.
    std::string tame = "timestamp,vehicle_id,trip_id,latitude,longitude\n";
    io::vehicle_position last{};
    std::map<std::string, epoch_seconds> latest;
    for (auto const& row : rows_of("positions.csv")) {
      io::vehicle_position const one{
          row["vehicle_id"], row["trip_id"], "", "", instant(row["timestamp"]), {row["latitude"], row["longitude"]}};
      if (auto const before = std::exchange(last, one); geo::metres_between(before.place, one.place) > 400) continue;
      if (one.time <= latest[one.vehicle]) continue;
      latest[one.vehicle] = one.time;
      positions[one.time].push_back(one);
      tame += std::format("{},{},{},{},{}\n", one.time, one.vehicle, one.trip, one.place.lat, one.place.lon);
    }
    write_text("positions.csv", tame);
  }

  static std::uint32_t instant(json const& text) { return io::parse_time(text.get<std::string>())->seconds; }

  geo::timetable feed;
  std::map<std::uint32_t, std::vector<io::vehicle_position>> positions;
};

TEST_F(tracking, a_whole_day_gives_the_forecasts_of_predict) {
  run("eta arrivals positions.csv --gtfs gtfs --out arrivals.csv");
  run("eta fit arrivals.csv --gtfs gtfs --out model");
  run("eta predict model arrivals.csv --from 2025-03-03T00:00 --out forecasts.csv");
  auto const fitted = eta::model::load(read_model("model", "eta"));
  eta::route_lines const lines(feed, 30, context);
  eta::tracker fleet(feed, lines, fitted, {});
  auto next = positions.begin();
  std::vector<eta::outlook> runs;
  std::size_t compared = 0;
  auto const text = read("forecasts.csv");
  for (auto const& line : split(trimmed(text), '\n') | std::views::drop(1)) {
    auto const cells = split(line, ',');
    for (; next != positions.end() && next->first <= instant(cells[4]); ++next) {
      fleet.add(next->second, next->first, context);
      runs = fleet.outlooks(next->first);
    }
    auto const own = std::ranges::find(runs, feed.trip_ids.find(cells[1]), &eta::outlook::trip);
    ASSERT_NE(own, runs.end()) << line;
    auto const [arrival, low, high] = own->calls.at(std::stoul(cells[3]) - 1);
    ASSERT_EQ(std::tuple(arrival, low, high), std::tuple(instant(cells[5]), instant(cells[6]), instant(cells[7])))
        << line;
    ++compared;
  }
  EXPECT_GT(compared, 150'000);
}

TEST_F(tracking, with_no_model_it_learns_link_times) {
  for (auto& trip : feed.trips) {  // a timetable that allows twice the time
    auto const start = trip.calls[0].departure;
    for (auto& call : trip.calls) call.arrival = call.departure = start + 2 * (call.arrival - start);
  }
  auto const unfitted = eta::model::unfitted(feed.timezone);
  eta::route_lines const lines(feed, 30, context);
  eta::tracker fleet(feed, lines, unfitted, {});
  std::vector<double> errors;
  for (auto const& [time, together] : positions) {
    fleet.add(together, time, context);
    if (auto const& error = fleet.accuracy.tallies[3].error_seconds; error.weight > 20) errors.push_back(error.value());
  }
  EXPECT_LT(errors.back(), errors.front() / 3);
}

}  // namespace
}  // namespace tripcast
