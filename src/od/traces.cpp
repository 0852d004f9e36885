#include "od/traces.h"

#include <algorithm>
#include <optional>
#include <tuple>

namespace tripcast::od {
namespace {

// Two fixes a moment apart may differ by this much through noise alone.
constexpr double noise_metres = 150;
// So many wild fixes in a row are still a glitch.
constexpr std::size_t glitch_fixes = 3;

// Distances on a flat map, which is redrawn when a trace moves far north or south.
class ruler {
 public:
  double squared_metres(double lat, double lon, fix const& other) {
    if (std::abs(lat - lat_) > 0.1 * fix::per_degree) {
      lat_ = lat;
      narrowing_ = std::cos(lat / fix::per_degree * geo::radians_per_degree);
    }
    double const across = std::abs(other.lon - lon);
    double const north = other.lat - lat, east = std::min(across, 360 * fix::per_degree - across) * narrowing_;
    return (north * north + east * east) * metres_per_unit * metres_per_unit;
  }
  bool is_within(double metres, fix const& a, fix const& b) {
    return squared_metres(a.lat, a.lon, b) <= metres * metres;
  }

 private:
  static constexpr double metres_per_unit = geo::metres_per_degree / fix::per_degree;
  double lat_ = 0, narrowing_ = 1;
};

class trip_finder {
 public:
  trip_finder(std::span<fix> trace, trip_rules const& rules, std::vector<trip>& trips, trace_counts& counts)
      : trace_(trace), rules_(rules), trips_(trips), counts_(counts) {}

  void run() {
    drop_repeats();
    drop_jumps();
    if (rules_.uses_flag) {
      cut_at_flag();
    } else {
      cut_at_stays();
    }
  }

 private:
  // Where a trip may start or end: a stay, or a single fix at a gap.
  struct stop {
    std::size_t first, last;
    geo::point place;
  };

  bool is_possible(fix const& a, fix const& b) {
    return ruler_.is_within(noise_metres + rules_.fastest_km_per_hour / 3.6 * (b.time - a.time), a, b);
  }
  bool is_gap_before(std::size_t i) const { return trace_[i].time - trace_[i - 1].time > rules_.gap_seconds; }

  // Of several positions at one time, the one nearest the fix before is kept.
  void drop_repeats() {
    auto const content = [](fix const& one) { return std::tuple(one.lat, one.lon, std::uint32_t{one.is_occupied}); };
    std::size_t kept = 0;
    for (std::size_t begin = 0, end = 0; begin < trace_.size(); begin = end) {
      while (end < trace_.size() && trace_[end].time == trace_[begin].time) ++end;
      auto together = trace_.subspan(begin, end - begin);
      if (together.size() > 1) {
        std::ranges::sort(together, {}, content);
        auto const repeats = std::ranges::unique(together, {}, content).size();
        together = together.first(together.size() - repeats);
        counts_.repeated += repeats;
        counts_.conflicting += together.size() - 1;
      }
      auto const distance = [&](fix const& one) {
        return kept > 0 ? ruler_.squared_metres(one.lat, one.lon, trace_[kept - 1]) : 0;
      };
      auto const best = together.size() == 1 ? together[0] : std::ranges::min(together, {}, distance);
      trace_[kept++] = best;
    }
    trace_ = trace_.first(kept);
  }

  // At an impossible step, the side that the fixes around it disagree with is dropped. If the trace carries on at
  // both places, both stay, and no trip is drawn across the step.
  void drop_jumps() {
    std::size_t kept = 0;
    for (std::size_t i = 0; i < trace_.size(); ++i) {
      auto const here = trace_[i];
      if (kept > 0 && !is_possible(trace_[kept - 1], here)) {
        auto const ahead = trace_.subspan(i + 1, std::min(glitch_fixes, trace_.size() - i - 1));
        auto const last = trace_[kept - 1];
        auto const sides_with_last = [&](fix const& later) {
          return ruler_.squared_metres(later.lat, later.lon, last) < ruler_.squared_metres(later.lat, later.lon, here);
        };
        bool const was_spike =
            !ahead.empty() && !sides_with_last(ahead[0]) && (kept == 1 || !sides_with_last(trace_[kept - 2]));
        if (was_spike) {
          --kept;
        } else if (ahead.empty() || !is_possible(here, ahead[0]) || std::ranges::any_of(ahead, sides_with_last)) {
          continue;
        }
      }
      trace_[kept++] = here;
    }
    counts_.jumps += trace_.size() - kept;
    trace_ = trace_.first(kept);
  }

  void add_trip(std::size_t first, std::size_t last, geo::point from, geo::point to) {
    double const seconds = trace_[last].time - trace_[first].time;
    if (seconds < rules_.least_seconds) {
      ++counts_.too_short;
    } else if (seconds > rules_.most_seconds) {
      ++counts_.too_long;
    } else {
      trips_.push_back({trace_[first].device, trace_[first].time, trace_[last].time, from, to});
    }
  }

  void cut_at_flag() {
    std::size_t first = 0;  // of the fare under way, if its start was seen
    bool has_gap = false;
    for (std::size_t i = 1; i < trace_.size(); ++i) {
      has_gap |= is_gap_before(i);
      if (trace_[i].is_occupied == trace_[i - 1].is_occupied) continue;
      if (trace_[i].is_occupied != 0) {
        first = i;
        has_gap = false;
      } else if (first > 0 && has_gap) {
        ++counts_.with_gap;
      } else if (first > 0) {
        add_trip(first, i, trace_[first].place(), trace_[i].place());
      }
    }
  }

  // The fixes from `first` on that keep near their own mean, if they last long enough. A gap does not end a stay,
  // and nor does a stray fix or two if the trace is soon back.
  std::optional<stop> stay_from(std::size_t first) {
    double lat = trace_[first].lat, lon = trace_[first].lon, count = 1;
    std::size_t last = first;
    for (std::size_t i = first + 1; i < trace_.size() && i - last <= glitch_fixes; ++i) {
      if (i > last + 2 && trace_[i].time - trace_[last].time > rules_.stay_seconds) break;
      if (ruler_.squared_metres(lat, lon, trace_[i]) > rules_.stay_metres * rules_.stay_metres) continue;
      double const share = 1 / ++count;
      lat += share * (trace_[i].lat - lat);
      if (std::abs(trace_[i].lon - lon) < 180 * fix::per_degree) lon += share * (trace_[i].lon - lon);
      last = i;
    }
    if (trace_[last].time - trace_[first].time < rules_.stay_seconds) return std::nullopt;
    return stop{first, last, {std::round(lat) / fix::per_degree, std::round(lon) / fix::per_degree}};
  }

  void join(stop const& from, stop const& to) {
    if (to.first <= from.last) return;
    auto const between = trace_.subspan(from.last, to.first - from.last + 1);
    auto const is_near_start = [&](fix const& one) {
      return ruler_.squared_metres(from.place.lat * fix::per_degree, from.place.lon * fix::per_degree, one) <
             std::pow(2 * rules_.stay_metres, 2);
    };
    if (std::ranges::all_of(between, is_near_start)) {
      ++counts_.going_nowhere;
    } else {
      add_trip(from.last, to.first, from.place, to.place);
    }
  }

  void cut_at_stays() {
    auto const single = [&](std::size_t i) { return stop{i, i, trace_[i].place()}; };
    if (trace_.empty()) return;
    stop previous = single(0);
    for (std::size_t i = 0; i < trace_.size(); ++i) {
      if (i > 0 && (is_gap_before(i) || !is_possible(trace_[i - 1], trace_[i]))) {
        join(previous, single(i - 1));
        previous = single(i);
      }
      if (auto const stay = stay_from(i)) {
        join(previous, *stay);
        previous = *stay;
        i = stay->last;
      }
    }
    join(previous, single(trace_.size() - 1));
  }

  std::span<fix> trace_;
  trip_rules const& rules_;
  std::vector<trip>& trips_;
  trace_counts& counts_;
  ruler ruler_;
};

}  // namespace

void trace_counts::add(trace_counts const& other) {
  for (auto const count :
       {&trace_counts::repeated, &trace_counts::conflicting, &trace_counts::jumps, &trace_counts::too_short,
        &trace_counts::too_long, &trace_counts::with_gap, &trace_counts::going_nowhere}) {
    this->*count += other.*count;
  }
}

void find_trips(std::span<fix> trace, trip_rules const& rules, std::vector<trip>& trips, trace_counts& counts) {
  trip_finder(trace, rules, trips, counts).run();
}

}  // namespace tripcast::od
