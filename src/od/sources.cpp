#include "od/sources.h"

#include <algorithm>
#include <cmath>
#include <format>

#include "core/error.h"
#include "core/text.h"

namespace tripcast::od {

std::vector<bool> survey::surveyed_origins(cell_space const& cells) const {
  std::vector<bool> is_surveyed(cells.zones());
  for (std::size_t pair = 0; pair < cells.pairs(); ++pair) {
    auto const day = std::span(is_known).subspan(pair * cells.hours(), cells.hours());
    if (std::ranges::max(day) != 0) is_surveyed[cells.origin(pair)] = true;
  }
  return is_surveyed;
}

std::vector<source> zone_attributes(geo::zones const& city, std::vector<std::string> const& names,
                                    run_context& context) {
  std::vector<source> attributes;
  for (auto const& name : names) {
    auto const found = city.attributes.find(lower_case(name));
    if (found == city.attributes.end()) {
      std::vector<std::string> known;
      known.reserve(city.attributes.size());
      for (auto const& [other, data] : city.attributes) known.push_back(other);
      throw input_error("zones", "there is no numeric attribute " + in_quotes(name),
                        "The file has: " + listed(known) + "." + suggestion(name, known));
    }
    auto const is_usable = [](double value) { return std::abs(value) < 1e30; };
    std::vector<double> present;
    std::ranges::copy_if(found->second, std::back_inserter(present), is_usable);
    std::ranges::sort(present);
    double const median = present.empty() ? 0 : present[present.size() / 2];
    if (present.size() < city.size()) {
      context.warn(std::format("{} is missing for {}; the median stands in", in_quotes(name),
                               counted(city.size() - present.size(), "zone")));
    }
    auto& data = attributes.emplace_back(found->first).data;
    for (double const value : found->second) data.push_back(static_cast<float>(is_usable(value) ? value : median));
  }
  return attributes;
}

values by_cell(trip_matrix const& matrix, cell_space const& cells, input_log& log) {
  values trips(cells.size());
  std::size_t outside = 0;
  for (auto const& cell : matrix.cells) {
    if (!cells.has_pair(cell.origin, cell.destination)) {
      ++outside;
      continue;
    }
    float* const day = &trips[cells.pair(cell.origin, cell.destination) * cells.hours()];
    if (matrix.is_hourly) {
      day[cells.hours() > 1 ? cell.hour : 0] += static_cast<float>(cell.trips);
    } else {
      std::fill_n(day, cells.hours(), static_cast<float>(cell.trips / static_cast<double>(cells.hours())));
    }
  }
  log.drop("zones in different groups of --within", outside);
  return trips;
}

float trip_unit(values const& trips) {
  values positive;
  std::ranges::copy_if(trips, std::back_inserter(positive), [](float value) { return value > 0; });
  if (positive.empty()) return 1;
  auto const low = positive.begin() + std::ssize(positive) / 10;
  std::ranges::nth_element(positive, low);
  return *low;
}

}  // namespace tripcast::od
