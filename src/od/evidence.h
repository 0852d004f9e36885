#pragma once

// Inputs that say where a model is wrong: each is the log ratio of trips seen to trips expected in a pool of cells.

#include "od/features.h"

namespace tripcast::od {

// How much the model sends from and to each zone, so that the next stage can let zones compete for trips.
features competition(values const& expected, city_data const& city, run_context const& context);

// The probes' trips out of and into each zone and its neighbours, by day and by hour.
features probe_margins(values const& expected, city_data const& city, run_context const& context);

// The probes' trips between two zones and their neighbours, once each probe's own bias by zone is allowed for.
features probe_pairs(values const& expected, city_data const& city, run_context const& context);

// The survey's cells from every origin but the cell's own, which is all that there is for an origin it left out.
features other_origins(values const& expected, survey const& truth, cell_space const& cells,
                       run_context const& context);

// The survey's other cells from the same origin.
features same_origin(values const& expected, survey const& truth, cell_space const& cells, run_context const& context);

}  // namespace tripcast::od
