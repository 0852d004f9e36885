#include "od/observed_days.h"

#include <algorithm>
#include <numeric>
#include <vector>

namespace tripcast::od {
namespace {

// So many expected trips cannot all be absent by chance.
constexpr double telling_trips = 20;
constexpr double stray_share = 0.05;

double total_of(std::array<double, hours_per_day> const& hours) { return std::reduce(hours.begin(), hours.end()); }

// The size of the day that the median trip is made on, which no number of stray dates can drag down.
double usual_total(trips_by_day const& days, auto const& is_alike) {
  std::vector<double> totals;
  for (auto const& [day, hours] : days) {
    if (is_alike(day)) totals.push_back(total_of(hours));
  }
  std::ranges::sort(totals);
  double rest = std::reduce(totals.begin(), totals.end()) / 2;
  return *std::ranges::find_if(totals, [&](double total) { return (rest -= total) <= 0; });
}

}  // namespace

std::map<epoch_day, std::string> incomplete_days(trips_by_day const& days, calendar const& kinds) {
  std::map<epoch_day, std::string> incomplete;
  std::map<int, double> usual;  // by kind: a working day, or one weekday's days off
  auto const kind_of = [&](epoch_day day) { return kinds.is_working_day(day) ? 7 : weekday_of(day); };
  if (days.empty()) return incomplete;
  double const usual_overall = usual_total(days, [](epoch_day) { return true; });
  std::vector<epoch_day> whole;
  for (auto const& [day, hours] : days) {
    auto const kind = kind_of(day);
    if (!usual.contains(kind)) usual[kind] = usual_total(days, [&](epoch_day other) { return kind_of(other) == kind; });
    double const expected = std::max(usual[kind], usual_overall / 10);
    if (expected >= 2 * telling_trips && total_of(hours) < stray_share * expected) {
      incomplete[day] = "day with next to no trips";
    } else {
      whole.push_back(day);
    }
  }
  for (bool const is_first : {true, false}) {
    auto const edge = is_first ? whole.front() : whole.back();
    double absent = 0, total = 0, others = 0;
    for (auto const day : whole) {
      if (day == edge || kinds.is_working_day(day) != kinds.is_working_day(edge) || incomplete.contains(day)) continue;
      for (int i = 0; i < hours_per_day && days.at(edge)[is_first ? i : 23 - i] == 0; ++i)
        absent += days.at(day)[is_first ? i : 23 - i];
      total += total_of(days.at(day));
      ++others;
    }
    if (others > 0 && absent >= telling_trips * others && absent >= stray_share * total)
      incomplete[edge] = "day that the records cover in part";
  }
  return incomplete;
}

}  // namespace tripcast::od
