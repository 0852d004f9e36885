#pragma once

#include <string>

#include "metro/usage.h"

namespace tripcast::metro {

// The angular metric for shape similarity, from 0 to 1. A step of a series is `step` wide, in the units of its values.
double amss(std::span<double const> a, std::span<double const> b, double step);

// The busiest 60 minutes that start from one hour to another, both included.
double peak_between(std::span<double const> profile, double first_hour, double last_hour);

// What a station's mean working day looks like. Text is empty, and numbers NaN, for a station with no entries.
struct station_shape {
  double morning_peak, evening_peak, ratio;
  std::string station_class, type;
  double peak_width;  // minutes of the morning above half its height
};
station_shape shape_of(day_profile const& entries, day_profile const& exits, double class_ratio);

// Clusters of stations by the shapes of their entries and exits; -1 for a station with none.
std::vector<int> shape_clusters(station_usage const& usage, std::size_t count, std::uint64_t seed);

struct station_day {
  std::size_t station, day;
  double amss, share_of_usual;
};
struct stability {
  std::vector<double> by_station;    // the mean AMSS of each working day with the one before
  std::vector<station_day> unusual;  // the least like their station's usual first
};
stability measure_stability(station_usage const& usage, run_context const& context);

}  // namespace tripcast::metro
