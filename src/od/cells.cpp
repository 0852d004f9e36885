#include "od/cells.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <utility>

#include "core/error.h"
#include "core/text.h"

namespace tripcast::od {
namespace {

constexpr std::size_t nearby_count = 12;

}  // namespace

cell_space::cell_space(geo::zones const& city, std::span<std::string const> group_names, int hours)
    : hours_(hours), radius_km_(city.size()), nearby_(city.size()) {
  id_pool names;
  for (id_index zone = 0; zone < city.size(); ++zone) {
    bool const is_alone = !group_names.empty() && group_names[zone].empty();
    group_.push_back(names.add(is_alone ? std::format("\n{}", zone) : group_names.empty() ? "" : group_names[zone]));
    members_.resize(names.size());
    place_in_group_.push_back(static_cast<std::uint32_t>(members_[group_[zone]].size()));
    members_[group_[zone]].push_back(zone);
  }
  std::size_t pair_count = 0;
  for (id_index zone = 0; zone < city.size(); ++zone) {
    first_pair_.push_back(std::exchange(pair_count, pair_count + destinations(zone).size()));
  }
  if (pair_count * hours_ > most_cells) {
    throw input_error("zones",
                      std::format("they make {}, and the limit is {}", counted(pair_count * hours_, "cell"),
                                  counted(most_cells, "cell")),
                      "Merge zones, or model the pairs inside each region with --within.");
  }
  km_.resize(pair_count);
  rank_.resize(pair_count);
  for (id_index from = 0; from < city.size(); ++from) {
    origin_.insert(origin_.end(), destinations(from).size(), from);
    destination_.insert(destination_.end(), destinations(from).begin(), destinations(from).end());
    measure_from(from, city);
  }
}

void cell_space::measure_from(id_index from, geo::zones const& city) {
  std::vector<std::pair<float, id_index>> others;
  for (auto const to : destinations(from)) {
    // The distance back from an earlier zone is known already.
    auto const km = to < from ? km_[pair(to, from)]
                              : static_cast<float>(geo::metres_between(city.centres[from], city.centres[to]) / 1000);
    km_[pair(from, to)] = km;
    if (to != from) others.emplace_back(km, to);
  }
  std::ranges::sort(others);
  for (std::size_t i = 0; i < others.size(); ++i) rank_[pair(from, others[i].second)] = static_cast<float>(i + 1);

  others.resize(std::min(others.size(), nearby_count));
  for (auto const& [km, zone] : others)
    nearby_[from].push_back({zone, std::exp(-2 * km / (others.back().first + 1e-3F))});
  std::size_t const few = std::min<std::size_t>(others.size(), 3);
  double radius = few == 0 ? 5 : 0;
  for (std::size_t i = 0; i < few; ++i) radius += others[i].first / (2.0 * static_cast<double>(few));
  if (!city.shapes[from].empty()) radius = std::sqrt(geo::square_metres(city.shapes[from]) / std::numbers::pi) / 1000;
  radius_km_[from] = static_cast<float>(std::max(radius, 0.01));
}

}  // namespace tripcast::od
