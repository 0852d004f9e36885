#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "learn/poisson_regression.h"
#include "learn/rows.h"
#include "od/sources.h"

namespace tripcast::od {

// What an input varies by. It is stored at that size, and spread over cells only a block at a time.
enum class level { origin, destination, pair, hour, origin_hour, destination_hour, cell };

struct feature {
  std::string name;
  level varies_by;
  std::shared_ptr<values const> data;

  feature(std::string label, level by, values given)
      : name(std::move(label)), varies_by(by), data(std::make_shared<values const>(std::move(given))) {}
};

using features = std::vector<feature>;

void append(features& list, features const& more);
// One feature for each end of the trip, from values by zone or by zone and hour.
void add_both_ends(features& list, std::string const& name, values const& data, cell_space const& cells);

// The inputs of the Tehran study: the origin's attributes and sensors, the destination's, then hour, distance and
// probes.
features study_features(city_data const& city);
// The same as an image with a row for each end, column by column. Both rows get the inputs that belong to neither end.
features study_image(city_data const& city);

learn::input_matrix gather(features const& inputs, cell_space const& cells, std::span<std::uint32_t const> chosen,
                           run_context const& context);

// Applies `predict` to the inputs of all cells, block by block.
values predict_cells(features const& inputs, cell_space const& cells,
                     std::function<values(learn::input_matrix&)> const& predict, run_context const& context);

// Adds a linear model of the inputs to every cell of `sums`.
void add_linear(learn::linear_model const& model, features const& inputs, cell_space const& cells, values& sums,
                run_context const& context);

values exp_of(values logs, run_context const& context);
// log(value + floor)
values log_of(values data, float floor);

}  // namespace tripcast::od
