#include "od/pooling.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "core/parallel.h"
#include "learn/kernels.h"

namespace tripcast::od {

values tally::log_ratio(float prior) const {
  values ratios(seen.size());
  for (std::size_t i = 0; i < ratios.size(); ++i) {
    ratios[i] = (std::max(seen[i], 0.0F) + prior) / (std::max(expected[i], 0.0F) + prior);
  }
  learn::log_in_place(ratios);
  return ratios;
}

tally operator-(tally a, tally const& b) {
  for (std::size_t i = 0; i < a.seen.size(); ++i) {
    a.seen[i] -= b.seen[i];
    a.expected[i] -= b.expected[i];
  }
  return a;
}

tally pooler::each(tally const& given, auto const& transform) const {
  tally result;
  parallel_for(context_, 2, [&](std::size_t half) {
    (half == 0 ? result.seen : result.expected) = transform(half == 0 ? given.seen : given.expected);
  });
  return result;
}

tally pooler::by_pair(tally const& given, std::size_t entries, auto const& add) const {
  std::size_t const width = given.seen.size() / entries;
  return each(given, [&](values const& data) {
    values sums(cells_.pairs() * width);
    for (std::size_t pair = 0; pair < cells_.pairs(); ++pair) {
      float* __restrict const sum = &sums[pair * width];
      add(cells_.origin(pair), cells_.destination(pair), [&](std::size_t entry, float weight) {
        for (std::size_t i = 0; i < width; ++i) sum[i] += weight * data[entry * width + i];
      });
    }
    return sums;
  });
}

tally pooler::sum_by(tally const& pairs, id_index (cell_space::*end)(std::size_t) const) const {
  std::size_t const width = pairs.seen.size() / cells_.pairs();
  return each(pairs, [&](values const& data) {
    values sums(cells_.zones() * width);
    for (std::size_t pair = 0; pair < cells_.pairs(); ++pair) {
      float* __restrict const sum = &sums[(cells_.*end)(pair)*width];
      for (std::size_t i = 0; i < width; ++i) sum[i] += data[pair * width + i];
    }
    return sums;
  });
}

tally pooler::whole_day(tally const& hourly) const {
  return each(hourly, [hours = cells_.hours()](values const& data) {
    values sums(data.size() / hours);
    for (std::size_t i = 0; i < sums.size(); ++i)
      sums[i] = std::reduce(data.data() + i * hours, data.data() + (i + 1) * hours);
    return sums;
  });
}

tally pooler::near_hours(tally const& hourly) const {
  return each(hourly, [](values const& data) {
    values sums(data.size());
    std::array<float, 28> wrapped{};
    for (std::size_t day = 0; day < data.size(); day += 24) {
      std::copy_n(&data[day], 24, &wrapped[2]);
      std::copy_n(&data[day + 22], 2, wrapped.data());
      std::copy_n(&data[day], 2, &wrapped[26]);
      for (std::size_t h = 0; h < 24; ++h) {
        sums[day + h] =
            wrapped[h + 2] + 0.7F * (wrapped[h + 1] + wrapped[h + 3]) + 0.3F * (wrapped[h] + wrapped[h + 4]);
      }
    }
    return sums;
  });
}

tally pooler::by_hour(tally const& hourly) const {
  return each(hourly, [hours = cells_.hours()](values const& data) {
    values sums(hours);
    learn::add_rows(data, sums);
    return sums;
  });
}

tally pooler::each_hour(tally const& daily) const {
  return each(daily, [hours = cells_.hours()](values const& data) {
    values repeated;
    repeated.reserve(data.size() * hours);
    for (float const value : data) repeated.insert(repeated.end(), hours, value);
    return repeated;
  });
}

tally pooler::by_origin(tally const& pairs) const { return sum_by(pairs, &cell_space::origin); }
tally pooler::by_destination(tally const& pairs) const { return sum_by(pairs, &cell_space::destination); }

tally pooler::near_origins(tally const& pairs, float own) const {
  return by_pair(pairs, cells_.pairs(), [&](id_index from, id_index to, auto const& add) {
    add(cells_.pair(from, to), own);
    for (auto const [zone, weight] : cells_.nearby(from)) add(cells_.pair(zone, to), weight);
  });
}

tally pooler::near_destinations(tally const& pairs, float own) const {
  return by_pair(pairs, cells_.pairs(), [&](id_index from, id_index to, auto const& add) {
    add(cells_.pair(from, to), own);
    for (auto const [zone, weight] : cells_.nearby(to)) add(cells_.pair(from, zone), weight);
  });
}

tally pooler::reversed(tally const& pairs) const {
  return by_pair(pairs, cells_.pairs(),
                 [&](id_index from, id_index to, auto const& add) { add(cells_.pair(to, from), from == to ? 0 : 1); });
}

tally pooler::at_origins(tally const& zones) const {
  return by_pair(zones, cells_.zones(), [](id_index from, id_index, auto const& add) { add(from, 1); });
}

tally pooler::at_destinations(tally const& zones) const {
  return by_pair(zones, cells_.zones(), [](id_index, id_index to, auto const& add) { add(to, 1); });
}

values pooler::near_zones(values const& zones, float own) const {
  std::size_t const width = zones.size() / cells_.zones();
  values sums(zones.size());
  for (id_index zone = 0; zone < cells_.zones(); ++zone) {
    for (std::size_t i = 0; i < width; ++i) {
      float& sum = sums[zone * width + i] = own * zones[zone * width + i];
      for (auto const [other, weight] : cells_.nearby(zone)) sum += weight * zones[other * width + i];
    }
  }
  return sums;
}

tally pooler::near_zones(tally const& zones, float own) const {
  return {near_zones(zones.seen, own), near_zones(zones.expected, own)};
}

}  // namespace tripcast::od
