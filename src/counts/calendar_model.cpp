#include "counts/calendar_model.h"

#include <algorithm>
#include <cmath>

#include "core/parallel.h"
#include "core/statistics.h"
#include "learn/sparse_ridge.h"

namespace tripcast::counts {
namespace {

using variances = std::array<float, family_count>;  // in units of a day's noise, in the order of term_family

// Where the search for each family's variance starts, and what holds it while there is little data.
constexpr variances network_prior{30, 1, 0.3F, 0.3F, 0.2F, 3, 20, 20, 2, 1.5F, 30, 3, 0.1F, 1, 0.15F, 0.3F, 1};
constexpr variances sensor_prior{1, 0.1F, 0.04F, 0.05F, 0.03F, 0.2F, 0.5F, 0.5F, 0.1F,
                                 0, 1,    0.2F,  0.01F, 0.3F,  0,    0.3F, 0.3F};

// The terms of every day, numbered with those that recur first.
struct design {
  id_pool names;
  std::vector<term_family> families;
  std::vector<learn::sparse_row> rows;
  std::vector<float> recency;  // by row: full for the last year, then halving every two
  std::size_t recurring = 0;

  design(flow_grid const& roots, day_facts const& facts, day_inputs const& inputs) : rows(roots.days()) {
    std::vector<std::vector<calendar_term>> terms;
    for (auto day = roots.first_day; day < roots.end_day; ++day) terms.push_back(calendar_terms(day, facts, inputs));
    for (auto age = rows.size(); age > 0; --age)
      recency.push_back(std::exp2(std::min(0.0F, (365 - static_cast<float>(age)) / 730)));
    for (bool const recurs : {true, false}) {
      for (std::size_t day = 0; day < rows.size(); ++day) {
        for (auto const& term : terms[day]) {
          if (recurs != (term.family < term_family::this_week)) continue;
          rows[day].push_back({names.add(term.name), term.value});
          families.resize(names.size(), term.family);
        }
      }
      if (recurs) recurring = names.size();
    }
  }

  learn::ridge_fit fit(learn::input_matrix const& targets, variances const& by_family) const {
    std::vector<float> by_term;
    by_term.reserve(families.size());
    for (auto const family : families) by_term.push_back(by_family.at(static_cast<std::size_t>(family)));
    return learn::fit_sparse_ridge(rows, targets, recency, by_term, recurring);
  }

  // MacKay's update of the variances by the evidence of some series, with the prior worth fifteen terms a series.
  variances tuned(std::vector<learn::input_matrix> const& series, variances const& prior, int rounds,
                  run_context const& context) const {
    auto current = prior;
    for (int round = 0; round < rounds; ++round) {
      std::vector<learn::ridge_fit> fits(series.size());
      parallel_for(context, series.size(), [&](std::size_t i) { fits[i] = fit(series[i], current); });
      std::array<running_mean, family_count> evidence;
      for (auto const& one : fits) {
        for (std::size_t family = 0; family < family_count; ++family) evidence.at(family).add(prior.at(family), 15);
        for (std::size_t term = 0; term < families.size(); ++term) {
          float const certainty = one.certainty[term];
          if (certainty > 1e-4F)
            evidence.at(static_cast<std::size_t>(families[term]))
                .add(std::min(one.size[term] / certainty, 300.0F), certainty);
        }
      }
      for (std::size_t family = 0; family < family_count; ++family)
        current.at(family) = static_cast<float>(evidence.at(family).value());
    }
    return current;
  }
};

// By day and period, the network's roots against their usual ones, less 1.
learn::input_matrix network_departures(history const& past, std::vector<int> const& weekdays,
                                       run_context const& context) {
  auto const& roots = past.roots;
  learn::input_matrix departures(roots.days(), roots.periods);
  parallel_for(context, roots.days(), [&](std::size_t i) {
    auto const day = static_cast<epoch_day>(roots.first_day + i);
    std::array<float, most_periods> counted{}, expected{};
    for (std::size_t sensor = 0; sensor < roots.sensors; ++sensor) {
      auto const own = roots.at(sensor, day), usual = past.usual.at(sensor, weekdays[i]);
      for (std::size_t p = 0; p < roots.periods && past.habits[sensor].is_always_stuck == 0; ++p) {
        if (!std::isnan(own[p])) counted[p] += own[p] / past.level(sensor, day), expected[p] += usual[p];
      }
    }
    for (std::size_t p = 0; p < roots.periods; ++p)
      departures.row(i)[p] = expected[p] > 0 ? (counted[p] + 1) / (expected[p] + 1) - 1 : no_flow;
  });
  return departures;
}

// Rush hours are noisy and evenings seasonal, so each period gets variances of its own, starting from the whole day's.
learn::ridge_fit fit_network(design const& days, learn::input_matrix const& departures, run_context const& context) {
  auto const whole_day = days.tuned({departures}, network_prior, 3, context);
  learn::ridge_fit all{{days.names.size(), departures.columns}, {departures.rows, departures.columns}};
  parallel_for(context, departures.columns, [&](std::size_t period) {
    learn::input_matrix own(departures.rows, 1);
    for (std::size_t i = 0; i < own.rows; ++i) own.values[i] = departures.row(i)[period];
    auto const found = days.fit(own, days.tuned({own}, whole_day, 1, context));
    for (std::size_t i = 0; i < all.weights.rows; ++i) all.weights.row(i)[period] = found.weights.values[i];
    for (std::size_t i = 0; i < own.rows; ++i) all.left_out.row(i)[period] = found.left_out.values[i];
  });
  return all;
}

// How strongly a sensor follows the network's departures: near 1 unless the days show otherwise.
float response_of(history const& past, std::size_t sensor, std::vector<int> const& weekdays,
                  learn::input_matrix const& departures) {
  if (past.habits[sensor].is_always_stuck != 0) return 0;
  double products = 0, squares = 300;  // the weight of the prior
  for (std::size_t i = 0; i < weekdays.size(); ++i) {
    auto const day = static_cast<epoch_day>(past.roots.first_day + i);
    auto const own = past.roots.at(sensor, day), usual = past.usual.at(sensor, weekdays[i]);
    for (std::size_t p = 0; p < own.size(); ++p) {
      float const foreseen = usual[p] * departures.row(i)[p],
                  left = own[p] / past.level(sensor, day) - usual[p] - foreseen;
      if (!std::isnan(left)) products += foreseen * std::clamp(left, -3.0F, 3.0F), squares += foreseen * foreseen;
    }
  }
  return static_cast<float>(std::clamp(1 + products / squares, 0.0, 3.0));
}

}  // namespace

calendar_model::calendar_model(history const& past, day_facts const& facts, day_inputs const& inputs,
                               flow_grid& left_out, run_context const& context)
    : usual_(past.usual) {
  auto const& roots = past.roots;
  design const days(roots, facts, inputs);
  terms_ = id_pool(std::span(days.names.names()).first(days.recurring));
  std::size_t const periods = roots.periods, kept = days.recurring * periods;
  std::vector<int> weekdays;
  for (auto day = roots.first_day; day < roots.end_day; ++day) weekdays.push_back(facts.days.weekday_like(day));
  auto const departures = network_departures(past, weekdays, context);
  auto const network = fit_network(days, departures, context);
  network_.assign(network.weights.values.begin(), network.weights.values.begin() + kept);

  response_.resize(roots.sensors);
  parallel_for(context, roots.sensors,
               [&](std::size_t sensor) { response_[sensor] = response_of(past, sensor, weekdays, departures); });
  auto const own_departures = [&](std::size_t sensor) {
    learn::input_matrix own(roots.days(), periods);
    for (std::size_t i = 0; i < own.values.size(); ++i) {
      auto const day = static_cast<epoch_day>(roots.first_day + i / periods);
      own.values[i] = roots.at(sensor, day)[i % periods] / past.level(sensor, day) -
                      usual_.at(sensor, weekdays[i / periods])[i % periods] *
                          (1 + response_[sensor] * or_else(departures.values[i], 0.0F));
    }
    return own;
  };
  std::vector<learn::input_matrix> sample;
  for (std::size_t sensor = 0; sensor < roots.sensors; sensor += roots.sensors / 16 + 1)
    sample.push_back(own_departures(sensor));
  auto const own_variances = roots.sensors > 1 ? days.tuned(sample, sensor_prior, 3, context) : variances{};
  own_.resize(roots.sensors * kept);
  left_out = {roots.sensors, periods, roots.first_day, roots.end_day};
  parallel_for(
      context, roots.sensors,
      [&](std::size_t sensor) {
        auto const own = days.fit(own_departures(sensor), own_variances);
        std::copy_n(own.weights.values.begin(), kept, &own_[sensor * kept]);
        float* const expected = left_out.at(sensor, roots.first_day).data();
        for (std::size_t i = 0; i < own.left_out.values.size(); ++i) {
          float const usual = usual_.at(sensor, weekdays[i / periods])[i % periods];
          expected[i] =
              std::max(0.0F, usual * (1 + response_[sensor] * network.left_out.values[i]) + own.left_out.values[i]);
        }
      },
      "Learning the calendar");
}

calendar_model::calendar_model(model_file const& file, std::size_t sensors, std::size_t periods)
    : terms_(file.header.at("terms").get<std::vector<std::string>>()),
      usual_{periods, file.get<float>("usual", sensors * 7 * periods)},
      network_(file.get<float>("network", terms_.size() * periods)),
      own_(file.get<float>("own", sensors * network_.size())),
      response_(file.get<float>("response", sensors)) {}

void calendar_model::save(model_file& file) const {
  file.header["terms"] = terms_.names();
  file.put("usual", usual_.values);
  file.put("network", network_);
  file.put("own", own_);
  file.put("response", response_);
}

calendar_model::described_day calendar_model::describe(epoch_day date, day_facts const& facts,
                                                       day_inputs const& inputs) const {
  described_day described{{}, facts.days.weekday_like(date), std::vector<float>(usual_.periods)};
  for (auto const& term : calendar_terms(date, facts, inputs)) {
    if (auto const known = terms_.find(term.name); known != no_id) described.terms.push_back({known, term.value});
  }
  learn::add_product(described.terms, network_, described.network);
  return described;
}

void calendar_model::expect_roots(described_day const& described, std::size_t sensor, std::span<float> roots) const {
  std::ranges::transform(usual_.at(sensor, described.weekday_like), described.network, roots.begin(),
                         [&](float usual, float departure) { return usual * (1 + response_[sensor] * departure); });
  learn::add_product(described.terms, std::span(own_).subspan(sensor * network_.size(), network_.size()), roots);
  for (auto& root : roots) root = std::max(root, 0.0F);
}

}  // namespace tripcast::counts
