#pragma once

#include "core/model_file.h"
#include "od/sources.h"

namespace tripcast::od {

// Notes in the model what it was fitted on: the attributes' names, and each source's trips or counts by zone and hour.
void record_sources(city_data const& city, model_file& file);

std::vector<std::string> fitted_attributes(model_file const& file);

// Throws unless as many probes and sensor sources are given as at the fit.
void require_same_source_counts(model_file const& file, std::size_t probes, std::size_t sensors);

// Throws if a source is in another's place or, unless `are_new`, is unlike the one at the fit. A probe is a sample,
// so a newer one is rescaled to the size of the old.
void match_sources(model_file const& file, city_data& city, bool are_new, run_context& context);

}  // namespace tripcast::od
