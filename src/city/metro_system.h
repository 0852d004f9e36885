#pragma once

#include "core/clock.h"
#include "core/random.h"
#include "core/table.h"
#include "geo/point.h"

namespace tripcast::city {

// Straight lines that cross at station 0. Homes lie outward and jobs inward. Demand wanders from day to day and within
// a day, for the network and for each station, so that live counts tell something.
class metro_system {
 public:
  metro_system(std::size_t lines, std::size_t stops_per_arm, std::uint64_t seed);

  std::size_t size() const { return homes_.size(); }
  table_stream stations() const;
  table_stream links() const;
  // A ring line through the second stop of each arm.
  table_stream ring_links() const;
  // From 05:00 to 24:00. The last line opens after `opening_day` days.
  table_stream flows(int days, int slot_minutes, int opening_day = 0) const;
  // tap, card, time, stop, and true_destination, which a real table would not have. One trip in ten is not by metro.
  table_stream taps(std::size_t cards, int days) const;

  static constexpr epoch_day first_day = 20150;  // Monday 2025-03-03

 private:
  id_index station_at(std::size_t arm, std::size_t stop) const {
    return static_cast<id_index>(stop == 0 ? 0 : arm * stops_ + stop);
  }
  std::size_t arm_of(std::size_t station) const { return station == 0 ? 0 : (station - 1) / stops_; }
  std::size_t stop_of(std::size_t station) const { return station == 0 ? 0 : (station - 1) % stops_ + 1; }
  double swell(std::size_t station, int day, double hour) const;
  table link_columns() const;

  std::size_t arms_, stops_;
  random_stream random_;
  std::vector<std::string> ids_;
  std::vector<double> homes_, jobs_;
};

}  // namespace tripcast::city
