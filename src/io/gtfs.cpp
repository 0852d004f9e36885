#include "io/gtfs.h"

#include <algorithm>
#include <cmath>
#include <format>

#include "core/calendar.h"
#include "core/table.h"
#include "core/text.h"
#include "io/table_reader.h"
#include "io/zip_folder.h"

namespace tripcast::io {
namespace {

namespace fs = std::filesystem;
using geo::timetable;

constexpr int no_time = -1;

role id(char const* name, id_pool& pool) { return {name, value_kind::id, {}, &pool}; }
role number(std::string const& name) { return {name, value_kind::number}; }
role maybe(role const& wanted) { return wanted.optional().or_blank(); }

// Blank times lie between the given ones, by the distance between the stops. Returns false if an end has none.
bool fill_times(std::vector<timetable::call>& calls, std::vector<timetable::stop> const& stops) {
  if (calls.size() < 2 || calls.front().departure == no_time || calls.back().arrival == no_time) return false;
  std::vector<double> along(calls.size());
  for (std::size_t i = 1; i < calls.size(); ++i)
    along[i] = along[i - 1] + 1 + geo::metres_between(stops[calls[i - 1].stop].place, stops[calls[i].stop].place);
  for (std::size_t from = 0, to = 1; to < calls.size(); ++to) {
    if (calls[to].arrival == no_time) continue;
    if (calls[to].arrival < calls[from].departure - seconds_per_day / 2) {  // some feeds start again at 00:00
      calls[to].arrival += seconds_per_day;
      calls[to].departure += seconds_per_day;
    }
    calls[to].arrival = std::max(calls[to].arrival, calls[from].departure);
    calls[to].departure = std::max(calls[to].departure, calls[to].arrival);
    for (auto i = from + 1; i < to; ++i) {
      double const share = (along[i] - along[from]) / (along[to] - along[from]);
      calls[i].arrival = calls[i].departure =
          static_cast<int>(std::lround(std::lerp(calls[from].departure, calls[to].arrival, share)));
    }
    from = to;
  }
  return true;
}

class feed_reader {
 public:
  // The user's options are for their own tables, not for a feed, whose form is fixed.
  feed_reader(fs::path const& path, run_context& context) : path_(path), files_({.decimal_mark = '.'}, context) {
    constexpr std::array<std::string_view, 9> names{"agency.txt",         "stops.txt",      "routes.txt",
                                                    "trips.txt",          "stop_times.txt", "calendar.txt",
                                                    "calendar_dates.txt", "shapes.txt",     "frequencies.txt"};
    folder_ = fs::is_directory(path) ? path : unpack_files(path, names, context);
  }

  timetable read() {
    read_agency();
    read_stops();
    read_trips();
    read_calls();
    read_calendar();
    read_frequencies();
    read_shapes();
    return std::move(feed_);
  }

 private:
  // `take` returns why it drops a row, or null.
  void each_row(char const* name, bool is_required, std::vector<role> roles, auto const& take) {
    if (std::error_code absent; !fs::exists(folder_ / name) || fs::file_size(folder_ / name, absent) <= 5) {
      if (is_required) throw input_error(path_.string(), std::format("it has no {}", name), "Give a GTFS feed.");
      return;
    }
    auto const table = open_table(folder_ / name, files_);
    rows_.emplace(table, find_layout(*table, roles, files_), roles, files_);
    rows_->log().file = (path_ / name).string();
    while (rows_->next()) {
      for (row_ = 0; row_ < rows_->size(); ++row_) {
        if (char const* cause = take()) rows_->log().drop(cause);
      }
    }
    if (rows_->checked_log(!is_required).dropped_rows() > 0) rows_->finish(!is_required);
  }
  id_index id_at(std::size_t role) const { return rows_->has(role) ? rows_->ids(role)[row_] : no_id; }
  double number_at(std::size_t role) const { return rows_->has(role) ? rows_->numbers(role)[row_] : no_number; }
  int whole_at(std::size_t role) const {
    return std::abs(number_at(role)) < 2e9 ? static_cast<int>(number_at(role)) : -1;
  }
  int time_at(std::size_t role) {
    while (seconds_.size() < clocks_.size())
      seconds_.push_back(parse_service_time(clocks_[seconds_.size()]).value_or(no_time - 1));
    return id_at(role) == no_id ? no_time : seconds_[id_at(role)];
  }

  void read_agency() {
    id_pool zones;
    each_row("agency.txt", true, {id("agency_timezone", zones)}, []() -> char const* { return nullptr; });
    if (zones.size() > 1)
      throw input_error(path_.string(), "its agencies have different time zones: " + listed(zones.names()),
                        "GTFS allows one.");
    feed_.timezone = zones[0];
    local_clock const checked(feed_.timezone);
  }

  void read_stops() {
    id_pool ids, names, parents;
    std::vector<id_index> parent_of;
    each_row("stops.txt", true,
             {id("stop_id", ids), maybe(id("stop_name", names)), number("stop_lat").or_blank(),
              number("stop_lon").or_blank(), maybe(id("parent_station", parents))},
             [&]() -> char const* {
               geo::point const place{number_at(2), number_at(3)};
               if (!geo::is_on_earth(place)) return "no position";
               if (feed_.stop_ids.add(ids[id_at(0)]) < feed_.stops.size()) return "repeated stop";
               feed_.stops.push_back({id_at(1) == no_id ? ids[id_at(0)] : names[id_at(1)], place});
               parent_of.push_back(id_at(4));
               return nullptr;
             });
    for (std::size_t i = 0; i < parent_of.size(); ++i)
      feed_.stops[i].parent = parent_of[i] == no_id ? no_id : feed_.stop_ids.find(parents[parent_of[i]]);
  }

  void read_trips() {
    id_pool names, blocks;
    each_row("trips.txt", true,
             {id("trip_id", feed_.trip_ids), id("route_id", feed_.route_ids), id("service_id", services_),
              maybe(id("shape_id", shapes_)), maybe(id("block_id", blocks)), maybe(number("direction_id"))},
             [&]() -> char const* {
               if (id_at(0) < feed_.trips.size()) return "repeated trip";
               feed_.trips.push_back({id_at(1), id_at(2), id_at(3), id_at(4), whole_at(5)});
               return nullptr;
             });
    feed_.route_names = feed_.route_ids.names();
    each_row("routes.txt", false, {id("route_id", names), maybe(id("route_short_name", names))}, [&]() -> char const* {
      auto const route = feed_.route_ids.find(names[id_at(0)]);
      if (route != no_id && id_at(1) != no_id) feed_.route_names[route] = names[id_at(1)];
      return nullptr;
    });
  }

  void read_calls() {
    auto trips = feed_.trip_ids, stops = feed_.stop_ids;
    each_row("stop_times.txt", true,
             {id("trip_id", trips), id("stop_id", stops).or_blank(), number("stop_sequence"),
              maybe(id("arrival_time", clocks_)), maybe(id("departure_time", clocks_)), maybe(number("timepoint"))},
             [&]() -> char const* {
               int const arrival = time_at(3), departure = time_at(4);
               if (id_at(0) >= feed_.trips.size()) return "trip not in trips.txt";
               if (id_at(1) == no_id) return "on demand, with no stop";
               if (id_at(1) >= feed_.stops.size()) return "stop not in stops.txt";
               if (std::min(arrival, departure) < no_time) return "unreadable time";
               feed_.trips[id_at(0)].calls.push_back({id_at(1), whole_at(2), arrival == no_time ? departure : arrival,
                                                      departure == no_time ? arrival : departure,
                                                      std::max(arrival, departure) != no_time && number_at(5) != 0});
               return nullptr;
             });
    std::size_t unusable = 0;
    for (auto& trip : feed_.trips) {
      std::ranges::stable_sort(trip.calls, {}, &timetable::call::sequence);
      trip.calls.erase(std::ranges::unique(trip.calls, {}, &timetable::call::sequence).begin(), trip.calls.end());
      if (!fill_times(trip.calls, feed_.stops)) ++unusable, trip.calls.clear();
    }
    auto const cause = counted(unusable, "trip") + " with under two stops, or no time at an end";
    if (unusable == feed_.trips.size())
      throw input_error(path_.string(), "it has only " + cause, "Check stop_times.txt.");
    if (unusable > 0) files_.context.warn(path_.string() + ": left out " + cause);
  }

  void read_calendar() {
    auto const date = [](char const* name) { return role{name, value_kind::local_time}; };
    auto const service = [&]() -> timetable::service& {
      feed_.services.resize(services_.size());
      return feed_.services[id_at(0)];
    };
    std::vector roles{id("service_id", services_), date("start_date"), date("end_date")};
    for (int weekday = 0; weekday < 7; ++weekday) roles.push_back(number(std::string(weekday_name(weekday))));
    each_row("calendar.txt", false, roles, [&]() -> char const* {
      service().first = day_of(rows_->times(1)[row_]);
      service().last = day_of(rows_->times(2)[row_]);
      for (std::size_t weekday = 0; weekday < 7; ++weekday) service().weekdays[weekday] = number_at(3 + weekday) == 1;
      return nullptr;
    });
    each_row("calendar_dates.txt", false, {roles[0], date("date"), number("exception_type")}, [&]() -> char const* {
      service().exceptions[day_of(rows_->times(1)[row_])] = number_at(2) == 1;
      return nullptr;
    });
    feed_.services.resize(services_.size());
  }

  void read_frequencies() {
    auto trips = feed_.trip_ids;
    each_row("frequencies.txt", false,
             {id("trip_id", trips), id("start_time", clocks_), id("end_time", clocks_), number("headway_secs"),
              maybe(number("exact_times"))},
             [&]() -> char const* {
               if (id_at(0) >= feed_.trips.size()) return "trip not in trips.txt";
               if (time_at(1) < 0 || time_at(2) < 0 || whole_at(3) < 1) return "unreadable time";
               feed_.trips[id_at(0)].frequencies.push_back({time_at(1), time_at(2), whole_at(3), number_at(4) == 1});
               return nullptr;
             });
  }

  void read_shapes() {
    std::vector<std::vector<std::pair<double, geo::point>>> points(shapes_.size());
    each_row("shapes.txt", false,
             {id("shape_id", shapes_), number("shape_pt_sequence"), number("shape_pt_lat"), number("shape_pt_lon")},
             [&]() -> char const* {
               if (!geo::is_on_earth({number_at(2), number_at(3)})) return "no position";
               if (id_at(0) < points.size())
                 points[id_at(0)].emplace_back(number_at(1), geo::point{number_at(2), number_at(3)});
               return nullptr;
             });
    for (auto& own : points) {
      std::ranges::stable_sort(own, {}, [](auto const& one) { return one.first; });
      std::ranges::copy(own | std::views::values, std::back_inserter(feed_.shapes.emplace_back()));
    }
  }

  fs::path path_, folder_;
  session files_;
  timetable feed_;
  id_pool services_, shapes_, clocks_;
  std::vector<int> seconds_;  // by clock text
  std::optional<table_reader> rows_;
  std::size_t row_ = 0;
};

}  // namespace

std::string service_time_text(int seconds) {
  return std::format("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
}

std::optional<int> parse_service_time(std::string_view text) {
  auto const parts = split(text, ':');
  if (parts.size() < 2 || parts.size() > 3) return std::nullopt;
  int seconds = 0;
  for (std::size_t i = 0; i < 3; ++i) {
    if (i < parts.size() && (!is_digits(parts[i]) || parts[i].size() > 3 || (i > 0 && std::stoi(parts[i]) > 59)))
      return std::nullopt;
    seconds = 60 * seconds + (i < parts.size() ? std::stoi(parts[i]) : 0);
  }
  return seconds;
}

timetable read_gtfs(fs::path const& path, run_context& context) { return feed_reader(path, context).read(); }

}  // namespace tripcast::io
