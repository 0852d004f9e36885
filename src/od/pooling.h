#pragma once

#include "core/run_context.h"
#include "od/cells.h"

namespace tripcast::od {

// Trips that were seen beside those that a model expected. One cell's count says little; pooled with its neighbours
// in space or time, it shows where the model is wrong.
struct tally {
  values seen, expected;

  // log((seen + prior) / (expected + prior)): the ratio, drawn towards 1 as if `prior` more trips had agreed.
  values log_ratio(float prior) const;
};

tally operator-(tally a, tally const& b);

// Sums of tallies over parts of the matrix. A tally may be by pair or by zone, and by hour or for the day.
class pooler {
 public:
  pooler(cell_space const& cells, run_context const& context) : cells_(cells), context_(context) {}

  // These take tallies by hour.
  tally whole_day(tally const& hourly) const;
  tally near_hours(tally const& hourly) const;  // the hour itself counts once, and its neighbours less
  tally by_hour(tally const& hourly) const;

  // These take tallies by pair. `own` is the weight of the pair itself.
  tally by_origin(tally const& pairs) const;
  tally by_destination(tally const& pairs) const;
  tally near_origins(tally const& pairs, float own) const;
  tally near_destinations(tally const& pairs, float own) const;
  tally reversed(tally const& pairs) const;  // trips inside a zone have no reverse

  // These take tallies by zone.
  tally near_zones(tally const& zones, float own) const;
  values near_zones(values const& zones, float own) const;
  // Repeats each origin's or destination's tally over its pairs.
  tally at_origins(tally const& zones) const;
  tally at_destinations(tally const& zones) const;

  // Repeats a tally for the day over the hours.
  tally each_hour(tally const& daily) const;

 private:
  // Fills each pair's entry through add(from, to, add_entry), where add_entry(source, weight) adds an entry of `given`.
  tally by_pair(tally const& given, std::size_t entries, auto const& add) const;
  tally sum_by(tally const& pairs, id_index (cell_space::*end)(std::size_t) const) const;
  tally each(tally const& given, auto const& transform) const;

  cell_space const& cells_;
  run_context const& context_;
};

}  // namespace tripcast::od
