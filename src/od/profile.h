#pragma once

#include <string>
#include <vector>

#include "core/trip_matrix.h"
#include "geo/zones.h"

namespace tripcast::od {

// What a report shows of a matrix. Its size does not grow with the number of cells.
struct matrix_profile {
  std::string name;
  std::size_t hours;
  double total = 0;
  std::vector<double> leaving, arriving;  // by zone and hour
  std::vector<double> by_hour, to_centre, from_centre;
  std::vector<double> by_length;  // in steps of `length_step_km`; the last takes all longer trips
  std::size_t block_zones;        // how many zones, in the file's order, share a row of `blocks`
  std::vector<std::vector<double>> blocks;
  std::vector<trip_matrix::cell> strongest;  // pairs of different zones over the whole day, strongest first
};

struct profile_frame {
  std::vector<bool> is_centre;  // by zone
  double length_step_km = 1;
};

// The centre is the twentieth of the zones that draws most trips, and the steps span nearly all trips.
profile_frame frame_for(matrix_rows const& matrix, geo::zones const& city);

matrix_profile profile_of(std::string name, matrix_rows const& matrix, geo::zones const& city,
                          profile_frame const& frame);

// 1, 2 or 5 times a power of ten, at least `value`.
double round_step(double value);

}  // namespace tripcast::od
