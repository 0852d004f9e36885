#include "od/similarity.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "core/parallel.h"

namespace tripcast::od {
namespace {

constexpr std::size_t window = 6;

std::span<trip_matrix::cell const> row_of(trip_matrix const& matrix, id_index origin) {
  return std::ranges::equal_range(matrix.cells, origin, {}, &trip_matrix::cell::origin);
}

std::vector<std::size_t> places_in(std::span<id_index const> order) {
  std::vector<std::size_t> place(order.size());
  for (std::size_t i = 0; i < order.size(); ++i) place[order[i]] = i;
  return place;
}

struct moments {
  double x = 0, y = 0, squares = 0, product = 0;

  void add(moments const& other) { x += other.x, y += other.y, squares += other.squares, product += other.product; }
  double similarity() const {
    constexpr double count = window * window, c1 = 1e-10, c2 = 1e-2;
    double const mx = x / count, my = y / count;
    double const variances = (squares - x * mx - y * my) / (count - 1), covariance = (product - x * my) / (count - 1);
    return (2 * mx * my + c1) / (mx * mx + my * my + c1) * (2 * covariance + c2) / (variances + c2);
  }
};

struct flow {
  double trips;
  std::size_t place;
};

// Substituting one destination for another costs as much as deleting one and inserting the other. So the distance is
// both totals, less twice the heaviest common subsequence with each match weighing the smaller flow.
double edit_distance_share(std::vector<flow>& a, std::vector<flow>& b, std::vector<std::size_t>& rank_in_b) {
  double total = 0;
  for (auto* row : {&a, &b}) {
    std::ranges::sort(*row, [](flow p, flow q) { return p.trips != q.trips ? p.trips > q.trips : p.place < q.place; });
    for (auto const one : *row) total += one.trips;
  }
  for (std::size_t i = 0; i < b.size(); ++i) rank_in_b[b[i].place] = i + 1;
  std::vector<double> heaviest(b.size() + 1);  // a Fenwick tree of prefix maxima
  double best = 0;
  for (auto const one : a) {
    auto const rank = rank_in_b[one.place];
    if (rank == 0) continue;
    double weight = 0;
    for (auto i = rank - 1; i > 0; i &= i - 1) weight = std::max(weight, heaviest[i]);
    weight += std::min(one.trips, b[rank - 1].trips);
    for (auto i = rank; i < heaviest.size(); i += i & -i) heaviest[i] = std::max(heaviest[i], weight);
    best = std::max(best, weight);
  }
  for (auto const one : b) rank_in_b[one.place] = 0;
  return std::max(0.0, 1 - 2 * best / total);
}

}  // namespace

learn::error_sums cell_errors(trip_matrix const& estimate, trip_matrix const& truth) {
  learn::error_sums sums;
  auto const place = [](trip_matrix::cell const& one) { return std::tuple(one.origin, one.destination, one.hour); };
  auto next = estimate.cells.begin();
  for (auto const& real : truth.cells) {
    for (; next != estimate.cells.end() && place(*next) < place(real); ++next) sums.add(0, next->trips);
    sums.add(real.trips, next != estimate.cells.end() && place(*next) == place(real) ? next++->trips : 0);
  }
  for (; next != estimate.cells.end(); ++next) sums.add(0, next->trips);
  sums.add_zeros(std::pow(truth.zones.size(), 2) * truth.hours() - sums.count());
  return sums;
}

double mssim(trip_matrix const& estimate, trip_matrix const& truth, std::span<id_index const> rows,
             std::span<id_index const> order, run_context const& context) {
  if (rows.size() < window || order.size() < window) return std::nan("");
  auto const place = places_in(order);
  std::size_t const hours = truth.hours(), width = order.size() * hours, tops = rows.size() - window + 1;
  std::vector<double> sums(tops);
  parallel_blocks(context, tops, 32, [&](std::size_t begin, std::size_t end) {
    std::vector<double> x(window * width), y(window * width);  // the last six rows, in a ring
    std::vector<moments> columns(width);
    for (std::size_t row = begin; row < end + window - 1; ++row) {
      for (auto const& [matrix, ring] : {std::pair{&truth, &x}, {&estimate, &y}}) {
        double* const dense = &(*ring)[row % window * width];
        std::fill_n(dense, width, 0);
        for (auto const& cell : row_of(*matrix, rows[row]))
          dense[place[cell.destination] * hours + cell.hour] = cell.trips;
      }
      if (row < begin + window - 1) continue;
      for (std::size_t i = 0; i < width; ++i) {
        columns[i] = {};
        for (auto k = i; k < x.size(); k += width) columns[i].add({x[k], y[k], x[k] * x[k] + y[k] * y[k], x[k] * y[k]});
      }
      for (std::size_t i = 0; i + (window - 1) * hours < width; ++i) {
        moments whole;
        for (std::size_t k = 0; k < window; ++k) whole.add(columns[i + k * hours]);
        sums[row + 1 - window] += whole.similarity();
      }
    }
  });
  return std::accumulate(sums.begin(), sums.end(), 0.0) /
         static_cast<double>(tops * (order.size() - window + 1) * hours);
}

double nlod(trip_matrix const& estimate, trip_matrix const& truth, std::span<id_index const> order) {
  auto const place = places_in(order);
  std::vector<std::size_t> scratch(order.size());
  double sum = 0, rows = 0;
  for (id_index origin = 0; origin < order.size(); ++origin) {
    std::array<std::vector<flow>, 24> a, b;
    for (auto const& cell : row_of(estimate, origin)) a.at(cell.hour).push_back({cell.trips, place[cell.destination]});
    for (auto const& cell : row_of(truth, origin)) b.at(cell.hour).push_back({cell.trips, place[cell.destination]});
    for (std::size_t hour = 0; hour < a.size(); ++hour) {
      if (!a[hour].empty() || !b[hour].empty()) sum += edit_distance_share(a[hour], b[hour], scratch), ++rows;
    }
  }
  return rows > 0 ? sum / rows : 0;
}

}  // namespace tripcast::od
