#include "metro/station_shapes.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/parallel.h"
#include "core/statistics.h"
#include "learn/kmeans.h"

namespace tripcast::metro {
namespace {

double hours_per_slot(std::span<double const> profile) { return hours_per_day / static_cast<double>(profile.size()); }
double total(std::span<double const> profile) { return std::reduce(profile.begin(), profile.end()); }

double morning_width(day_profile const& entries) {
  auto const slot_at = [&](double hour) {
    return entries.begin() + static_cast<std::ptrdiff_t>(hour / hours_per_slot(entries));
  };
  auto const top = std::max_element(slot_at(6), slot_at(11));
  double slots = 0;
  for (int const side : {-1, 1}) {
    auto edge = top;
    while (edge + side != slot_at(3) && edge + side != slot_at(14) && edge[side] >= *top / 2) edge += side;
    slots += static_cast<double>(side * (edge - top)) +
             (edge[side] < *top / 2 ? (*edge - *top / 2) / (*edge - edge[side]) : 0.5);
  }
  return 60 * hours_per_slot(entries) * slots;
}

}  // namespace

double amss(std::span<double const> a, std::span<double const> b, double step) {
  std::size_t const rows = a.size() - 1, columns = b.size() - 1;
  auto const directions = [&](std::span<double const> series) {
    std::vector<std::array<double, 2>> units(series.size() - 1);
    for (std::size_t i = 0; i < units.size(); ++i) {
      double const rise = series[i + 1] - series[i], length = std::hypot(step, rise);
      units[i] = {step / length, rise / length};
    }
    return units;
  };
  auto const u = directions(a), v = directions(b);
  auto const s = [&](std::size_t i, std::size_t j) {
    return std::max(0.0, u[i - 1][0] * v[j - 1][0] + u[i - 1][1] * v[j - 1][1]);
  };
  std::vector best((rows + 1) * (columns + 1), -std::numeric_limits<double>::infinity());
  auto const at = [&](std::size_t i, std::size_t j) -> double& { return best[i * (columns + 1) + j]; };
  at(0, 0) = 0;
  for (std::size_t i = 1; i <= rows; ++i) {
    for (std::size_t j = (i + 1) / 2; j <= std::min(columns, 2 * i); ++j) {
      at(i, j) = at(i - 1, j - 1) + 2 * s(i, j);
      if (i > 1) at(i, j) = std::max(at(i, j), at(i - 2, j - 1) + 2 * s(i - 1, j) + s(i, j));
      if (j > 1) at(i, j) = std::max(at(i, j), at(i - 1, j - 2) + 2 * s(i, j - 1) + s(i, j));
    }
  }
  return std::max(0.0, at(rows, columns)) / static_cast<double>(rows + columns);
}

double peak_between(std::span<double const> profile, double first_hour, double last_hour) {
  double const width = hours_per_slot(profile);
  double peak = 0;
  for (auto first = static_cast<std::size_t>(std::ceil(first_hour / width - 1e-9));
       static_cast<double>(first) * width <= last_hour + 1e-9; ++first) {
    double sum = 0;
    for (std::size_t i = 0; static_cast<double>(i) * width < 1 - 1e-9; ++i)
      sum += profile[(first + i) % profile.size()] * std::min(1.0, 1 / width - static_cast<double>(i));
    peak = std::max(sum, peak);
  }
  return peak;
}

station_shape shape_of(day_profile const& entries, day_profile const& exits, double class_ratio) {
  double const morning = peak_between(entries, 6, 10), evening = peak_between(entries, 16, 20);
  if (!(morning + evening > 0)) return {morning, evening, no_number, "", "", no_number};
  double const ratio = morning / evening, arriving = peak_between(exits, 6, 10),
               returning = peak_between(exits, 16, 20);
  bool const is_flat = std::max(morning, evening) < 1.5 * peak_between(entries, 11, 14) &&
                       std::max(arriving, returning) < 1.5 * peak_between(exits, 11, 14);
  char const* const type = is_flat                                           ? "flat"
                           : ratio > class_ratio && arriving < returning     ? "commuter origin"
                           : ratio < 1 / class_ratio && arriving > returning ? "late-morning destination"
                                                                             : "two-way";
  return {morning, evening,
          ratio,   ratio > class_ratio ? "residential" : ratio < 1 / class_ratio ? "work" : "mixed",
          type,    morning > 0 ? morning_width(entries) : no_number};
}

std::vector<int> shape_clusters(station_usage const& usage, std::size_t count, std::uint64_t seed) {
  learn::input_matrix shapes(0, 2 * usage.slots);
  std::vector<int> labels(usage.stations, -1);
  for (std::size_t station = 0; station < usage.stations; ++station) {
    std::array const profiles{usage.mean(usage.entries, station, true), usage.mean(usage.exits, station, true)};
    if (!(total(profiles[0]) > 0)) continue;
    for (auto const& profile : profiles) {
      for (double const value : profile)
        shapes.values.push_back(static_cast<float>(std::sqrt(value / (total(profile) + 1e-9))));
    }
    labels[station] = static_cast<int>(shapes.rows++);
  }
  if (shapes.rows == 0) return labels;
  auto const found = learn::find_clusters(shapes, count, random_stream(seed));
  for (auto& label : labels) label = label < 0 ? label : found.labels[label];
  return labels;
}

stability measure_stability(station_usage const& usage, run_context const& context) {
  stability found{std::vector<double>(usage.stations, no_number)};
  std::vector<std::vector<station_day>> unusual(usage.stations);
  parallel_for(
      context, usage.stations,
      [&](std::size_t station) {
        for (bool const working : {true, false}) {
          auto const usual = usage.mean(usage.entries, station, working);
          if (!(total(usual) > 0)) continue;
          // Only the hours in service count, and an hour is as wide as a quarter of the usual peak is high.
          auto const first =
              std::max<std::ptrdiff_t>(1, std::ranges::find_if(usual, [](double x) { return x > 0; }) - usual.begin()) -
              1;
          auto const day_of_station = [&](std::size_t day) {
            return usage.of(usage.entries, day, station).subspan(first);
          };
          double const step = hours_per_slot(usual) * std::ranges::max(usual) / 4;
          std::vector<station_day> days;
          std::vector<double> likeness;
          running_mean successive;
          for (std::size_t day = 0; day < usage.days.size(); ++day) {
            if (usage.is_working[day] != working) continue;
            if (!days.empty()) successive.add(amss(day_of_station(days.back().day), day_of_station(day), step));
            days.push_back({station, day, amss(std::span(usual).subspan(first), day_of_station(day), step),
                            total(day_of_station(day)) / total(usual)});
            likeness.push_back(days.back().amss);
          }
          if (working) found.by_station[station] = successive.value();
          double const least = 1 - 3 * (1 - median(likeness)) - 0.02;
          std::ranges::copy_if(days, std::back_inserter(unusual[station]), [&](auto const& one) {
            return one.amss < least || std::abs(std::log(one.share_of_usual)) > std::log(1.6);
          });
        }
      },
      "Comparing days");
  for (auto const& own : unusual) found.unusual.insert(found.unusual.end(), own.begin(), own.end());
  std::ranges::stable_sort(found.unusual, {}, &station_day::amss);
  return found;
}

}  // namespace tripcast::metro
