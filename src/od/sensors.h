#pragma once

#include <string>
#include <vector>

#include "core/calendar.h"
#include "core/input_log.h"
#include "geo/zone_locator.h"
#include "od/cells.h"

namespace tripcast::od {

// One source of point counts, as read.
struct sensor_counts {
  struct reading {
    epoch_seconds time;
    float count;
    auto operator<=>(reading const&) const = default;
  };
  id_pool ids;
  std::vector<geo::point> places;              // by sensor; NaN if unknown
  std::vector<std::vector<reading>> readings;  // by sensor
};

// What a slot with no row means.
enum class absent_rows { automatic, zero, outage };

struct sensor_rules {
  calendar days;
  absent_rows absent = absent_rows::automatic;
  double boundary_metres = 30;
};

struct zone_counts {
  values by_zone_and_hour;  // the mean working day
  absent_rows absent;       // as it was taken
};

// Adds up each zone's sensors. One on a boundary is split by the zones' population, or equally if they have none.
zone_counts mean_working_day(sensor_counts counts, geo::zones const& city, geo::zone_locator const& locator,
                             sensor_rules const& rules, input_log& log);

}  // namespace tripcast::od
