#include "od/sensors.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>
#include <numeric>
#include <set>

#include "core/error.h"
#include "core/text.h"

namespace tripcast::od {
namespace {

using readings = std::vector<sensor_counts::reading>;

// A slot that usually counts this many is next to never empty, so its absence is an outage in any file.
constexpr double never_empty_count = 12;

// Keeps one reading for each slot of a working day. A slot with two counts, as in autumn, gets their mean.
void keep_usable(readings& series, calendar const& days, input_log& log) {
  log.drop("negative count", std::erase_if(series, [](auto one) { return one.count < 0; }));
  std::erase_if(series, [&](auto one) { return !days.is_working_day(day_of(one.time)); });
  std::ranges::sort(series);
  std::size_t kept = 0;
  for (std::size_t begin = 0, end = 0; begin < series.size(); begin = end) {
    double sum = 0;
    for (; end < series.size() && series[end].time == series[begin].time; ++end) sum += series[end].count;
    series[kept++] = {series[begin].time, static_cast<float>(sum / static_cast<double>(end - begin))};
  }
  log.drop("second row for a sensor and time", series.size() - kept);
  series.resize(kept);
}

// A file that wrote its zeros would have some wherever it has many ones.
absent_rows infer_absent_rows(std::vector<readings> const& all) {
  std::size_t rows = 0, ones = 0;
  for (auto const& series : all) {
    for (auto const one : series) {
      if (one.count == 0) return absent_rows::outage;
      ++rows;
      ones += one.count <= 1 ? 1 : 0;
    }
  }
  return ones >= 3 && 200 * ones >= rows ? absent_rows::zero : absent_rows::outage;
}

// The mean count in each slot of the day; NaN where the sensor never reported.
std::vector<double> slot_means(readings const& series, int slot_seconds, absent_rows absent, std::size_t source_days) {
  std::vector<double> sums(seconds_per_day / slot_seconds), rows(sums.size());
  for (auto const one : series) {
    sums[second_of_day(one.time) / slot_seconds] += one.count;
    ++rows[second_of_day(one.time) / slot_seconds];
  }
  auto const days = static_cast<double>(source_days);
  for (std::size_t slot = 0; slot < sums.size(); ++slot) {
    bool const is_busy = 2 * rows[slot] >= days && sums[slot] >= never_empty_count * rows[slot];
    double const divisor = absent == absent_rows::zero && !is_busy ? days : rows[slot];
    sums[slot] = divisor > 0 ? sums[slot] / divisor : std::nan("");
  }
  return sums;
}

// A slot that a sensor never reported follows the other sensors' profile, at this sensor's level.
void fill_unreported(std::vector<std::vector<double>>& sensors) {
  std::vector<double> profile(sensors[0].size());
  for (std::size_t slot = 0; slot < profile.size(); ++slot) {
    double reporting = 0;
    for (auto const& means : sensors) {
      if (!std::isnan(means[slot])) profile[slot] += means[slot], ++reporting;
    }
    profile[slot] /= std::max(reporting, 1.0);
  }
  for (auto& means : sensors) {
    double own = 0, typical = 1e-30;
    for (std::size_t slot = 0; slot < means.size(); ++slot) {
      if (!std::isnan(means[slot])) own += means[slot], typical += profile[slot];
    }
    for (std::size_t slot = 0; slot < means.size(); ++slot) {
      if (std::isnan(means[slot])) means[slot] = profile[slot] * own / typical;
    }
  }
}

std::vector<double> shares_by_population(std::vector<id_index> const& zones, geo::zones const& city) {
  auto const population = std::ranges::find_if(city.attributes, [](auto const& attribute) {
    return attribute.first == "population" || attribute.first == "pop" || attribute.first == "residents";
  });
  std::vector<double> shares;
  shares.reserve(zones.size());
  for (auto const zone : zones)
    shares.push_back(population != city.attributes.end() ? std::fmax(population->second[zone], 0) : 0);
  double const total = std::accumulate(shares.begin(), shares.end(), 0.0);
  for (auto& share : shares) share = total > 0 ? share / total : 1 / static_cast<double>(shares.size());
  return shares;
}

// Counts over slots longer than an hour are spread evenly.
std::array<double, hours_per_day> by_hour(std::vector<double> const& slots) {
  std::array<double, hours_per_day> hours{};
  std::size_t const parts = std::lcm(slots.size(), hours.size());
  for (std::size_t part = 0; part < parts; ++part) {
    hours.at(part * hours.size() / parts) +=
        slots[part * slots.size() / parts] * static_cast<double>(slots.size()) / static_cast<double>(parts);
  }
  return hours;
}

}  // namespace

zone_counts mean_working_day(sensor_counts counts, geo::zones const& city, geo::zone_locator const& locator,
                             sensor_rules const& rules, input_log& log) {
  std::set<epoch_day> days;
  int slot_seconds = seconds_per_day;
  auto const absent = rules.absent == absent_rows::automatic ? infer_absent_rows(counts.readings) : rules.absent;
  for (auto& series : counts.readings) {
    keep_usable(series, rules.days, log);
    for (auto const one : series) {
      days.insert(days.end(), day_of(one.time));
      slot_seconds = std::gcd(slot_seconds, second_of_day(one.time - series[0].time));
    }
  }
  if (days.empty()) {
    throw input_error(log.file, "it has no count on a working day", "Check its dates, --weekend and --holidays.");
  }

  auto by_id = counts.ids;
  by_id.sort();
  std::vector<std::vector<double>> means;
  std::vector<std::vector<id_index>> homes;
  for (auto const sensor : by_id.positions_in(counts.ids)) {
    auto const& series = counts.readings[sensor];
    bool const is_placed = geo::is_on_earth(counts.places[sensor]);
    auto zones = is_placed ? locator.near(counts.places[sensor], rules.boundary_metres) : std::vector<id_index>{};
    if (zones.empty())
      log.drop(is_placed ? "sensor outside the zones" : "sensor without a position", series.size(),
               in_quotes(counts.ids[sensor]));
    if (zones.empty() || series.empty()) continue;
    means.push_back(slot_means(series, slot_seconds, absent, days.size()));
    homes.push_back(std::move(zones));
  }
  if (means.empty()) {
    throw input_error(log.file, "no sensor lies in a zone",
                      "Give positions in degrees, and check that lat and lon are not swapped.");
  }
  fill_unreported(means);

  zone_counts found{values(city.size() * hours_per_day), absent};
  for (std::size_t sensor = 0; sensor < means.size(); ++sensor) {
    auto const hours = by_hour(means[sensor]);
    auto const shares = shares_by_population(homes[sensor], city);
    for (std::size_t i = 0; i < shares.size() * hours_per_day; ++i) {
      found.by_zone_and_hour[homes[sensor][i / hours_per_day] * hours_per_day + i % hours_per_day] +=
          static_cast<float>(shares[i / hours_per_day] * hours.at(i % hours_per_day));
    }
  }
  log.notes.push_back(std::format("{} in zones, {}; a slot with no row is taken as {}", counted(means.size(), "sensor"),
                                  counted(days.size(), "working day"),
                                  absent == absent_rows::zero ? "zero" : "an outage"));
  return found;
}

}  // namespace tripcast::od
