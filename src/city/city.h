#pragma once

#include <string>
#include <vector>

#include "core/clock.h"
#include "core/json.h"
#include "core/random.h"
#include "core/trip_matrix.h"
#include "geo/zones.h"

namespace tripcast::city {

// A made-up city whose true trips are known. Jobs crowd the centre and homes the suburbs; trips follow a gravity law
// with commuting peaks, and with quirks of zones and of pairs that no attribute shows.
class simulated_city {
 public:
  simulated_city(std::size_t zone_count, std::uint64_t seed);

  geo::zones const& zones() const { return zones_; }
  random_stream random(std::uint64_t purpose) const { return random_.branch(purpose); }

  // On a mean working day.
  std::array<double, 24> trips(id_index from, id_index to) const;
  double trips_out(id_index zone, int hour) const { return scale_ * out_[zone].at(hour); }
  double trips_in(id_index zone, int hour) const { return scale_ * in_[zone].at(hour); }
  // A place well inside the zone.
  geo::point place_in(id_index zone, random_stream& random) const;

  static constexpr epoch_day first_day = 20150;     // Monday 2025-03-03
  static constexpr geo::point middle{46.0, -30.0};  // open ocean, so that nobody takes it for a real place

 private:
  struct character {
    double homes, jobs, shops, cars, pull;
  };
  void add_zone(std::size_t column, std::size_t row, std::size_t side);

  random_stream random_;
  geo::zones zones_;
  std::vector<character> characters_;
  std::vector<std::array<double, 24>> out_, in_;
  double scale_ = 1;
};

json zones_as_geojson(geo::zones const& zones);

// The true matrix as a survey of one trip in `one_in` would give it, scaled up again.
matrix_rows survey(simulated_city const& city, double one_in);
// A sample of about that share of the trips, which favours zones with cars.
matrix_rows probe(simulated_city const& city, double share);

enum class sensor_kind { cameras, loops, metro_entries, metro_exits };
// sensor, lat, lon, time, count for two weeks. Cameras and loops have outages; the metro leaves out its zeros.
table_stream sensor_counts(simulated_city const& city, sensor_kind kind);

}  // namespace tripcast::city
