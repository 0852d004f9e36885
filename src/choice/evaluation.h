#pragma once

#include <array>

#include "choice/model.h"
#include "core/statistics.h"

namespace tripcast::choice {

// How a method did on some cases. Where there are scores, the best-scored alternatives count as chosen.
struct tally {
  running_mean accuracy, log_loss;
  std::vector<std::vector<double>> crossed;      // cases, by what was chosen and then what was picked
  std::vector<running_mean> observed, modelled;  // shares, by alternative
  std::array<std::pair<running_mean, running_mean>, 10> calibration;  // modelled and observed, by tenth of probability

  void add(survey const& cases, std::span<double const> shares, std::span<std::size_t const> picks);
  void add(survey const& cases, model const& fitted, run_context const& context);
};

struct method_tallies {
  std::string name;
  tally training, test;
};

// Five folds of people. The last method is the baseline: each alternative's share of the training cases.
std::vector<method_tallies> cross_validate(survey const& cases, std::span<std::string const> segment_names,
                                           std::span<fit_settings const> methods, run_context& context);

// An alternative's share of a segment's cases, or of all, before and after a change.
struct share_change {
  id_index segment, alternative;    // the segment is no_id for all
  double before, after, low, high;  // the last two bound `after - before` at 80%
};
// The surveys differ only in their attributes.
std::vector<share_change> compare_shares(model const& fitted, survey const& before, survey const& after,
                                         run_context const& context);

}  // namespace tripcast::choice
