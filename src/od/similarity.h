#pragma once

#include <span>

#include "core/run_context.h"
#include "core/trip_matrix.h"
#include "learn/errors.h"

namespace tripcast::od {

// All take two tidy matrices on the same zones and hours. `order` lists the zones as their file does.

// Over every cell, the zeros too.
learn::error_sums cell_errors(trip_matrix const& estimate, trip_matrix const& truth);

// Mean structural similarity over the hours and all 6 x 6 windows of these rows; NaN if there is no such window.
double mssim(trip_matrix const& estimate, trip_matrix const& truth, std::span<id_index const> rows,
             std::span<id_index const> order, run_context const& context);

// Normalised Levenshtein distance between each origin's destinations ranked by flow, averaged over the origins and
// hours that have any trips. Equal flows keep the zones' order.
double nlod(trip_matrix const& estimate, trip_matrix const& truth, std::span<id_index const> order);

}  // namespace tripcast::od
