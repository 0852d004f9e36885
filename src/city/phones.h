#pragma once

#include "city/city.h"

namespace tripcast::city {

struct phone_fix {
  id_index device;
  epoch_seconds time;
  geo::point place;
};

struct phone_trip {
  epoch_seconds start, end;
  id_index origin, destination;
};

// Phones that travel the simulated city, with 30 m of noise, wild fixes, 0/0, repeats, and silences while they rest.
class phones {
 public:
  phones(simulated_city const& city, int days);

  // Appends one phone's fixes, in order of time, and its true trips.
  void simulate(id_index device, std::vector<phone_fix>& fixes, std::vector<phone_trip>& trips) const;

 private:
  id_index draw_destination(id_index from, int hour, random_stream& random) const;

  simulated_city const& city_;
  int days_;
  std::vector<float> cumulative_;  // by origin, hour and destination
  std::array<double, 24> leaving_chance_{};
};

// The columns device, time, lat, lon.
table fix_columns();
void add_fixes(table& columns, std::span<phone_fix const> fixes);

}  // namespace tripcast::city
