#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "core/input_log.h"
#include "core/run_context.h"
#include "core/trip_matrix.h"
#include "od/cells.h"

namespace tripcast::od {

struct source {
  std::string name;
  values data;
};

// What is known of a city besides its matrix.
struct city_data {
  std::shared_ptr<geo::zones const> zones;
  std::shared_ptr<cell_space const> cells;
  std::vector<source> attributes;  // by zone
  std::vector<source> sensors;     // by zone and hour
  std::vector<source> probes;      // by cell
};

// The matrix to learn from.
struct survey {
  values trips;                        // by cell; 0 where unknown
  std::vector<std::uint8_t> is_known;  // by cell

  void hide(std::size_t cell) { trips[cell] = 0, is_known[cell] = 0; }
  // By zone: whether any cell from it is known.
  std::vector<bool> surveyed_origins(cell_space const& cells) const;

  std::size_t known_cells() const { return std::ranges::count(is_known, 1); }
};

// The named attributes, with a missing value replaced by the median. Throws if one is absent.
std::vector<source> zone_attributes(geo::zones const& city, std::vector<std::string> const& names,
                                    run_context& context);

// A matrix on the same zones as the cells, by cell. Hours are added up, or a static matrix spread evenly, as the
// cells need. Pairs that are not modelled are counted in the log.
values by_cell(trip_matrix const& matrix, cell_space const& cells, input_log& log);

// What one observed trip adds to a cell: 1/15 in the mean of 15 days. It sets how much a count can be trusted.
float trip_unit(values const& trips);

}  // namespace tripcast::od
