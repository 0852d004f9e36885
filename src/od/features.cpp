#include "od/features.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "core/parallel.h"
#include "learn/kernels.h"

namespace tripcast::od {
namespace {

constexpr std::size_t block_cells = 4096;

// Where a cell's value stands at each level.
std::array<std::size_t, 7> places_of(cell_space const& cells, std::size_t pair, std::size_t hour) {
  std::size_t const from = cells.origin(pair), to = cells.destination(pair), hours = cells.hours();
  return {from, to, pair, hour, from * hours + hour, to * hours + hour, pair * hours + hour};
}

void fill_rows(features const& inputs, cell_space const& cells, std::span<std::uint32_t const> chosen, float* rows) {
  std::vector<std::pair<float const*, std::size_t>> columns;
  for (auto const& input : inputs) columns.emplace_back(input.data->data(), static_cast<std::size_t>(input.varies_by));
  auto const hours = static_cast<std::uint32_t>(cells.hours());
  for (auto const cell : chosen) {
    auto const places = places_of(cells, cell / hours, cell % hours);
    for (auto const& [data, by] : columns) *rows++ = data[places[by]];
  }
}

features end_features(city_data const& city, bool is_origin) {
  std::string const end = is_origin ? "origin " : "destination ";
  features list;
  for (auto const& [name, data] : city.attributes)
    list.emplace_back(end + name, is_origin ? level::origin : level::destination, data);
  for (auto const& [name, data] : city.sensors) {
    list.emplace_back(end + name, is_origin ? level::origin_hour : level::destination_hour, data);
  }
  return list;
}

features shared_features(city_data const& city) {
  features list;
  values hours(city.cells->hours());
  std::iota(hours.begin(), hours.end(), 0.0F);
  if (hours.size() > 1) list.emplace_back("hour", level::hour, hours);
  list.emplace_back("distance", level::pair, city.cells->km());
  for (auto const& [name, data] : city.probes) list.emplace_back(name, level::cell, data);
  return list;
}

}  // namespace

void append(features& list, features const& more) { list.insert(list.end(), more.begin(), more.end()); }

void add_both_ends(features& list, std::string const& name, values const& data, cell_space const& cells) {
  bool const is_hourly = data.size() > cells.zones();
  list.emplace_back("origin " + name, is_hourly ? level::origin_hour : level::origin, data);
  list.emplace_back("destination " + name, is_hourly ? level::destination_hour : level::destination, data);
}

features study_features(city_data const& city) {
  auto list = end_features(city, true);
  append(list, end_features(city, false));
  append(list, shared_features(city));
  return list;
}

features study_image(city_data const& city) {
  auto const top = end_features(city, true), bottom = end_features(city, false);
  features list;
  for (std::size_t i = 0; i < top.size(); ++i) append(list, {top[i], bottom[i]});
  for (auto const& input : shared_features(city)) append(list, {input, input});
  return list;
}

learn::input_matrix gather(features const& inputs, cell_space const& cells, std::span<std::uint32_t const> chosen,
                           run_context const& context) {
  learn::input_matrix x(chosen.size(), inputs.size());
  parallel_blocks(context, chosen.size(), block_cells, [&](std::size_t begin, std::size_t end) {
    fill_rows(inputs, cells, chosen.subspan(begin, end - begin), x.row(begin));
  });
  return x;
}

values predict_cells(features const& inputs, cell_space const& cells,
                     std::function<values(learn::input_matrix&)> const& predict, run_context const& context) {
  values estimates(cells.size());
  auto const predict_block = [&](std::size_t begin, std::size_t end) {
    std::vector<std::uint32_t> chosen(end - begin);
    std::iota(chosen.begin(), chosen.end(), begin);
    learn::input_matrix x(chosen.size(), inputs.size());
    fill_rows(inputs, cells, chosen, x.row(0));
    std::ranges::copy(predict(x), &estimates[begin]);
  };
  parallel_blocks(context, cells.size(), block_cells, predict_block, "Estimating cells");
  return estimates;
}

void add_linear(learn::linear_model const& model, features const& inputs, cell_space const& cells, values& sums,
                run_context const& context) {
  model_file::check(model.terms.size() == inputs.size(), "terms");
  // Inputs that vary by the same thing are summed at that size first.
  std::array<values, 7> by_level;
  for (std::size_t j = 0; j < inputs.size(); ++j) {
    auto const& data = *inputs[j].data;
    auto& total =
        inputs[j].varies_by == level::cell ? sums : by_level.at(static_cast<std::size_t>(inputs[j].varies_by));
    total.resize(data.size());
    parallel_blocks(context, data.size(), 1 << 16, [&, term = model.terms[j]](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) total[i] += term(data[i]);
    });
  }
  parallel_blocks(context, cells.pairs(), block_cells, [&](std::size_t begin, std::size_t end) {
    for (std::size_t pair = begin; pair < end; ++pair) {
      auto const places = places_of(cells, pair, 0);
      float* const day = &sums[pair * cells.hours()];
      float constant = model.intercept;
      for (std::size_t by = 0; by < by_level.size(); ++by) {
        if (by_level[by].empty()) continue;
        float const* const part = &by_level[by][places[by]];
        if (static_cast<level>(by) < level::hour) {
          constant += *part;
        } else {
          for (std::size_t hour = 0; hour < cells.hours(); ++hour) day[hour] += part[hour];
        }
      }
      for (std::size_t hour = 0; hour < cells.hours(); ++hour) day[hour] += constant;
    }
  });
}

values exp_of(values logs, run_context const& context) {
  parallel_blocks(context, logs.size(), 1 << 16,
                  [&](std::size_t begin, std::size_t end) { learn::exp_in_place({&logs[begin], end - begin}); });
  return logs;
}

values log_of(values data, float floor) {
  for (auto& value : data) value = std::max(value + floor, 1e-30F);
  learn::log_in_place(data);
  return data;
}

}  // namespace tripcast::od
