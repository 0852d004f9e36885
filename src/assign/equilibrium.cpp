// Origin-based flows, balanced on paired alternative segments as in TAPAS (Bar-Gera 2010, Xie and Xie 2016).
// Threads search a batch of origins under fixed costs, and one thread then moves the flow.

#include "assign/equilibrium.h"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

#include "assign/detours.h"
#include "core/error.h"
#include "core/parallel.h"

namespace tripcast::assign {
namespace {

class solver {
 public:
  solver(roads& network, std::span<origin_demand const> demand, run_context const& context)
      : network_(network),
        demand_(demand),
        context_(context),
        flows_(demand.size()),
        orders_(demand.size()),
        found_(demand.size()),
        excess_(demand.size()) {}

  void load_cheapest_paths() {
    in_batches(
        batches,
        [&](std::size_t origin, path_tree const& tree, detour_finder&) {
          auto& flows = flows_[origin] = std::vector<double>(network_.size());
          std::vector<double> through(network_.nodes());
          for (auto const& [node, trips] : demand_[origin].trips) through[node] += trips;
          for (auto const node : orders_[origin] | std::views::drop(1) | std::views::reverse) {
            through[network_.tail[tree.via[node]]] += flows[tree.via[node]] = through[node];
          }
        },
        [&](std::size_t begin, std::size_t end) {
          parallel_blocks(context_, network_.size(), 8192, [&](std::size_t first, std::size_t last) {
            std::vector<double> sums(last - first);
            for (auto origin = begin; origin < end; ++origin)
              std::transform(sums.begin(), sums.end(), &flows_[origin][first], sums.begin(), std::plus{});
            for (auto link = static_cast<link_index>(first); link < last; ++link)
              network_.set_flow(link, network_.loads[link].flow + sums[link - first]);
          });
        });
    for (auto const& one : demand_) trips_ += std::ranges::fold_left(one.trips | std::views::values, 0.0, std::plus{});
  }

  // One round. Returns the gap that it found, which is exact only if it was made in one batch; the network is then left
  // as it is if that gap is `enough`.
  double improve(bool is_one_batch, double last_gap, double enough) {
    double const total = network_.total_cost(), usual_excess = last_gap * total / trips_;
    double excess = 0;
    auto const gap = [&] { return excess > 0 ? excess / (total - std::min(excess, 0.9 * total)) : 0; };
    auto const search = [&](std::size_t origin, path_tree const& tree, detour_finder& finder) {
      excess_[origin] = finder.find(network_, costs_, tree, flows_[origin],
                                    1e-3 * std::min(usual_excess, 1e-2 * total / trips_), found_[origin]);
    };

    in_batches(is_one_batch ? 1 : batches, search, [&](std::size_t begin, std::size_t end) {
      for (auto origin = begin; origin < end; ++origin) excess += excess_[origin];
      if (is_one_batch && gap() <= enough) return;
      for (auto origin = static_cast<std::uint32_t>(begin); origin < end; ++origin) {
        detour_finder::each(std::exchange(found_[origin], {}), [&](way_pair ways) {
          if (balance(network_, ways, flows_[origin]) || last_gap < 1e-3) pool_.add(ways, origin);
        });
      }
    });
    if (is_one_batch && gap() <= enough) return gap();
    // Sweeps go on while they gain, for about as long as the search took.
    double const most_sweeps = std::clamp(
        2 * static_cast<double>(demand_.size() * network_.size()) / static_cast<double>(pool_.size() + 1), 5.0, 500.0);
    double most_saved = 0;
    for (int sweep = 0; sweep < most_sweeps; ++sweep) {
      context_.check_stop();
      double const saved = pool_.sweep(network_, flows_, 1e-3 * excess / trips_);
      most_saved = std::max(most_saved, saved);
      if (saved <= 1e-4 * most_saved) break;
    }
    pool_.prune();
    return gap();
  }

 private:
  static constexpr std::size_t batches = 32;  // while costs still move much

  void in_batches(std::size_t count, auto const& search, auto const& apply) {
    constexpr std::size_t together = 2;
    for (std::size_t begin = 0, size = block_count(block_count(demand_.size(), count), 2 * together) * 2 * together;
         begin < demand_.size(); begin += size) {
      auto const end = std::min(begin + size, demand_.size());
      costs_ = network_.costs();
      parallel_blocks(context_, end - begin, together, [&](std::size_t first, std::size_t last) {
        thread_local path_tree tree;
        thread_local detour_finder finder;
        for (auto origin = begin + first; origin < begin + last; ++origin) {
          tree.grow(network_, costs_, demand_[origin].origin, orders_[origin]);
          search(origin, tree, finder);
        }
      });
      apply(begin, end);
    }
  }

  roads& network_;
  std::span<origin_demand const> demand_;
  run_context const& context_;
  std::vector<double> costs_;
  double trips_ = 0;
  pair_pool pool_;
  // By origin.
  std::vector<std::vector<double>> flows_;
  std::vector<std::vector<id_index>> orders_;
  std::vector<std::vector<link_index>> found_;
  std::vector<double> excess_;
};

}  // namespace

convergence equilibrate(roads& network, std::span<origin_demand const> demand, double gap, run_context const& context) {
  constexpr std::size_t most_rounds = 500, most_flows = 2'000'000'000;
  if (demand.size() * network.size() > most_flows)
    throw input_error("", "origins times links is over two billion",
                      "Join zones with `od convert --aggregate`, or cut the network.");
  solver flows(network, demand, context);
  flows.load_cheapest_paths();
  convergence record;
  for (double last = 1; !record.has_converged && record.gaps.size() < most_rounds;) {
    context.progress("Seeking equilibrium", std::log(last) / std::log(gap));
    bool const is_one_batch = last < std::max(1e-4, 10 * gap) || record.gaps.size() + 1 == most_rounds;
    record.gaps.push_back(last = flows.improve(is_one_batch, last, record.gaps.size() + 1 == most_rounds ? 10 : gap));
    record.has_converged = is_one_batch && last <= gap;
  }
  return record;
}

}  // namespace tripcast::assign
