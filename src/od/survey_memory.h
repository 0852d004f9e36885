#pragma once

#include "core/model_file.h"
#include "od/sources.h"

namespace tripcast::od {

// What the survey shows of its own zones beyond anything that the other sources explain, as a log factor by cell.
// No cell's factor uses that cell's own trips, so the noise of the survey is not copied into the estimate.
class survey_memory {
 public:
  survey_memory() = default;
  // `log_trips` is the estimate that it will be added to. `unseen_log_trips` is each origin's estimate by a model
  // that was not fitted to that origin, whose errors are therefore honest.
  survey_memory(city_data const& city, survey const& truth, values const& log_trips, values unseen_log_trips,
                run_context const& context);
  explicit survey_memory(model_file const& file);
  void save(model_file& file) const;

  // Pairs that the survey's zones file did not have are left as they are.
  void add_to(values& log_trips, city_data const& city) const;

 private:
  std::vector<std::string> zone_ids_;
  std::vector<geo::point> centres_;
  std::vector<id_index> ends_;  // the origin and the destination of each pair
  values log_factors_;
};

}  // namespace tripcast::od
