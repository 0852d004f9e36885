#pragma once

#include <vector>

#include "core/trip_matrix.h"
#include "od/sources.h"

namespace tripcast::od {

// Trips out of and into each zone over the whole period: NaN where free, and empty if none is given.
struct zone_totals {
  std::vector<double> origins, destinations;
};

// Trips by cell, times a factor for each end. The factors are doubles, so that totals are met to rounding.
struct balanced_trips {
  values trips;
  std::vector<double> origin_factors, destination_factors;

  double at(cell_space const& cells, std::size_t cell) const {
    auto const pair = cell / cells.hours();
    return trips[cell] * origin_factors[cells.origin(pair)] * destination_factors[cells.destination(pair)];
  }
};

// Meets the totals by proportional fitting. Throws if they contradict each other.
balanced_trips balance(values trips, zone_totals const& totals, city_data const& city, run_context const& context);

// The cells above zero.
matrix_rows rows_of(std::shared_ptr<balanced_trips const> estimate, city_data const& city);

}  // namespace tripcast::od
