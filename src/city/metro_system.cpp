#include "city/metro_system.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <numbers>
#include <numeric>

#include "city/bump.h"

namespace tripcast::city {

metro_system::metro_system(std::size_t lines, std::size_t stops_per_arm, std::uint64_t seed)
    : arms_(2 * lines), stops_(stops_per_arm), random_(seed) {
  auto random = random_.branch(0);
  for (std::size_t station = 0; station <= arms_ * stops_; ++station) {
    double const outward = static_cast<double>(stop_of(station)) / static_cast<double>(stops_);
    ids_.push_back(std::to_string(station));
    homes_.push_back((0.2 + outward) * std::exp(0.4 * random.normal()));
    jobs_.push_back((0.1 + 2 * std::exp(-4 * outward)) * std::exp(0.4 * random.normal()));
  }
}

table_stream metro_system::stations() const {
  std::vector<std::string> names{"Centre"};
  table columns{text_column("station", ids_), {}, {"lat"}, {"lon"}};
  for (std::size_t station = 0; station < size(); ++station) {
    std::size_t const turn = arm_of(station) / 2 + arm_of(station) % 2 * arms_ / 2;
    double const angle = 2 * std::numbers::pi * static_cast<double>(turn) / static_cast<double>(arms_);
    double const metres = 1100 * static_cast<double>(stop_of(station));
    auto const place = geo::local_plane({50, 8}).at(metres * std::cos(angle), metres * std::sin(angle));
    if (station > 0)
      names.push_back(std::format("{}{} {}", static_cast<char>('A' + arm_of(station) / 2),
                                  arm_of(station) % 2 == 0 ? "+" : "-", stop_of(station)));
    columns[0].add_id(static_cast<id_index>(station));
    columns[2].numbers.push_back(std::round(place.lat * 1e5) / 1e5);
    columns[3].numbers.push_back(std::round(place.lon * 1e5) / 1e5);
  }
  columns[1] = text_column("name", names);
  columns[1].integers = columns[0].integers;
  return table_stream(columns);
}

table metro_system::link_columns() const {
  std::vector<std::string> lines{"Ring"};
  for (std::size_t line = 0; 2 * line < arms_; ++line) lines.emplace_back(1, static_cast<char>('A' + line));
  return {text_column("from", ids_), text_column("to", ids_), {"minutes"}, text_column("line", lines), {"capacity"}};
}

namespace {

void add_link(table& columns, id_index from, id_index to, double minutes, std::size_t line) {
  columns[0].add_id(from), columns[1].add_id(to), columns[2].numbers.push_back(minutes);
  columns[3].add_id(static_cast<id_index>(line)), columns[4].numbers.push_back(12000);
}

}  // namespace

table_stream metro_system::links() const {
  auto columns = link_columns();
  for (std::size_t station = 1; station < size(); ++station)
    add_link(columns, station_at(arm_of(station), stop_of(station) - 1), static_cast<id_index>(station), 2,
             1 + arm_of(station) / 2);
  return table_stream(columns);
}

table_stream metro_system::ring_links() const {
  auto columns = link_columns();
  auto const around = [&](std::size_t i) { return station_at(i % (arms_ / 2) * 2 + i % arms_ / (arms_ / 2), 2); };
  for (std::size_t i = 0; i < arms_; ++i) add_link(columns, around(i), around(i + 1), 2.5, 0);
  return table_stream(columns);
}

double metro_system::swell(std::size_t station, int day, double hour) const {
  auto network = random_.branch(1).branch(day), own = network.branch(station);
  double const common = 0.05 * network.normal(), level = 0.07 * own.normal();
  return std::exp(common + level + 0.08 * std::sin(hour / 2 + own.uniform(0, 7)));
}

table_stream metro_system::flows(int days, int slot_minutes, int opening_day) const {
  std::size_t const per_day = 19 * 60 / slot_minutes;
  auto const add_slot = [*this, per_day, slot_minutes, opening_day](table& batch, std::size_t slot) {
    auto const day = static_cast<int>(slot / per_day), minute = 300 + static_cast<int>(slot % per_day) * slot_minutes;
    double const hour = (minute + slot_minutes / 2.0) / 60, commuting = weekday_of(first_day + day) < 5 ? 1 : 0.1;
    double const scale = 3000.0 / static_cast<double>(size()) * slot_minutes / 60;
    double const to_work = commuting * bump(hour, 8, 0.9), to_home = 0.8 * commuting * bump(hour, 17.7, 1.2),
                 other = 0.02 + 0.1 * bump(hour, 15, 4);
    auto const is_open = [&](std::size_t station) {
      return day >= opening_day || station == 0 || arm_of(station) + 2 < arms_;
    };
    auto random = random_.branch(2).branch(slot);
    for (std::size_t from = 0; from < size(); ++from) {
      double const rate = is_open(from) ? scale * swell(from, day, hour) : 0;
      for (std::size_t to = 0; to < size(); ++to) {
        double const pull = to_work * homes_[from] * jobs_[to] + to_home * jobs_[from] * homes_[to] +
                            other * (homes_[from] + jobs_[from]) * (homes_[to] + jobs_[to]) / 2;
        double const trips = to != from && is_open(to)
                                 ? random.poisson(rate * pull * (arm_of(from) / 2 == arm_of(to) / 2 ? 1.5 : 0.6))
                                 : 0;
        if (trips == 0) continue;
        batch[0].integers.push_back(midnight_of(first_day + day) + 60 * minute);
        batch[1].add_id(static_cast<id_index>(from)), batch[2].add_id(static_cast<id_index>(to)),
            batch[3].numbers.push_back(trips);
      }
    }
  };
  return {{{"time", column_type::clock_time}, text_column("origin", ids_), text_column("destination", ids_), {"trips"}},
          days * per_day,
          add_slot};
}

table_stream metro_system::taps(std::size_t cards, int days) const {
  auto by_homes = homes_, by_jobs = jobs_;
  for (auto* weights : {&by_homes, &by_jobs}) std::partial_sum(weights->begin(), weights->end(), weights->begin());
  auto const add_day = [=, random_days = random_.branch(3), next_tap = std::int64_t{1}](table& batch,
                                                                                        std::size_t part) mutable {
    std::size_t const day = part / 64;
    for (std::size_t card = part % 64; card < cards; card += 64) {
      auto random = random_days.branch(card);
      auto const draw = [&](std::vector<double> const& sums) {
        return static_cast<id_index>(std::ranges::lower_bound(sums, random.uniform() * sums.back()) - sums.begin());
      };
      auto const home = draw(by_homes), work = draw(by_jobs);
      random = random.branch(day);
      auto const away = weekday_of(static_cast<epoch_day>(first_day + day)) < 5 ? work : draw(by_jobs),
                 errand = random.uniform() < 0.25 ? draw(by_jobs) : away;
      for (auto const& [from, to, hour] :
           {std::tuple{home, away, 8.0}, {away, errand, 17.0}, {errand, home, errand == away ? 17.5 : 20.0}}) {
        if (from == to || random.uniform() < 0.1) continue;
        batch[0].integers.push_back(next_tap++);
        batch[1].integers.push_back(static_cast<std::int64_t>(card));
        batch[2].integers.push_back(midnight_of(static_cast<epoch_day>(first_day + day)) +
                                    std::llround(3600 * (hour + random.uniform(-1.2, 1.2))));
        batch[3].add_id(from), batch[4].add_id(to);
      }
    }
  };
  return {{{"tap", column_type::integer},
           {"card", column_type::integer},
           {"time", column_type::clock_time},
           text_column("stop", ids_),
           text_column("true_destination", ids_)},
          64 * static_cast<std::size_t>(days),
          add_day};
}

}  // namespace tripcast::city
