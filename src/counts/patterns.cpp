#include "counts/patterns.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/parallel.h"
#include "core/statistics.h"
#include "learn/components.h"
#include "learn/kmeans.h"

namespace tripcast::counts {
namespace {

constexpr std::size_t components = 32, most_patterns_tried = 14;
constexpr int small_forest = 40;

std::vector<epoch_day> well_counted_days(flow_grid const& roots) {
  std::vector<double> known(roots.days()), some;
  for (std::size_t i = 0; i < roots.sensors * roots.days(); ++i) {
    known[i % roots.days()] += static_cast<double>(known_values({&roots.values[i * roots.periods], roots.periods}));
  }
  std::ranges::copy_if(known, std::back_inserter(some), [](double count) { return count > 0; });
  double const least = median(some) / 2;
  std::vector<epoch_day> days;
  for (auto day = roots.first_day; day < roots.end_day; ++day) {
    if (known[day - roots.first_day] >= least) days.push_back(day);
  }
  return days;
}

// A sensor's roots on a day at level 1, with the usual ones in the gaps.
void write_filled(history const& past, std::size_t sensor, epoch_day day, calendar const& days, float* filled) {
  auto const roots = past.roots.at(sensor, day), usual = past.usual.at(sensor, days.weekday_like(day));
  for (std::size_t p = 0; p < roots.size(); ++p) filled[p] = or_else(roots[p] / past.level(sensor, day), usual[p]);
}

learn::gram_matrix day_products(fit_task const& task, std::vector<epoch_day> const& days) {
  constexpr std::size_t sensors_together = 128;
  auto const& roots = task.past.roots;
  learn::gram_matrix gram(days.size());
  for (std::size_t first = 0; first < roots.sensors; first += sensors_together) {
    task.context.progress("Comparing days", static_cast<double>(first) / static_cast<double>(roots.sensors));
    learn::input_matrix block(days.size(), std::min(sensors_together, roots.sensors - first) * roots.periods);
    parallel_for(task.context, block.columns / roots.periods, [&](std::size_t k) {
      std::array<float, most_periods> mean{};
      for (std::size_t i = 0; i < days.size(); ++i) {
        write_filled(task.past, first + k, days[i], task.facts.days, block.row(i) + k * roots.periods);
        for (std::size_t p = 0; p < roots.periods; ++p)
          mean[p] += block.row(i)[k * roots.periods + p] / static_cast<float>(days.size());
      }
      for (std::size_t i = 0; i < days.size(); ++i) {
        for (std::size_t p = 0; p < roots.periods; ++p) block.row(i)[k * roots.periods + p] -= mean[p];
      }
    });
    gram.add(block, task.context);
  }
  return gram;
}

struct trial {
  learn::clusters clusters;
  classifier_test test;
  std::vector<double> squares;  // by day: the squared distance to the predicted pattern
  double error = 0;
};

}  // namespace

day_patterns find_patterns(fit_task const& task, classifier_kind kind) {
  auto const& roots = task.past.roots;
  day_patterns found{.days = well_counted_days(roots),
                     .inputs = day_inputs::learn(task.facts, roots.first_day, roots.end_day)};
  std::size_t const size = found.days.size();
  found.examples = {classifier_inputs(found.days, task.facts, found.inputs), {}, std::vector<float>(size, 1)};
  auto const gram = day_products(task, found.days);
  auto const scores = learn::principal_scores(gram, components);
  std::vector<float> const origin(scores.columns);
  auto const square_to = [&](std::size_t day, float const* centre) {
    float const beyond =
        gram.products.row(day)[day] - learn::squared_distance(scores.row(day), origin.data(), scores.columns);
    return std::max(beyond, 0.0F) + learn::squared_distance(scores.row(day), centre, scores.columns);
  };

  std::vector<trial> trials(task.patterns > 0 ? 1 : std::clamp<std::size_t>(size / 5, 1, most_patterns_tried));
  parallel_for(
      task.context, trials.size(),
      [&](std::size_t i) {
        auto& [clusters, test, squares, error] = trials[i];
        clusters =
            learn::find_clusters(scores, task.patterns > 0 ? task.patterns : i + 1, random_stream(task.context.seed));
        auto examples = found.examples;
        examples.y.assign(clusters.labels.begin(), clusters.labels.end());
        test = cross_validate(kind, examples, clusters.centres.rows, small_forest, task.context);
        for (std::size_t day = 0; day < size; ++day)
          squares.push_back(square_to(day, clusters.centres.row(test.predicted[day])));
        running_mean distance;  // not of squares, or a few wild days would decide
        for (double const square : squares)
          distance.add(2 * std::sqrt(square / static_cast<double>(roots.sensors * roots.periods)));
        error = distance.value();
      },
      "Finding patterns");
  for (std::size_t i = 0; task.patterns == 0 && i < trials.size(); ++i) {
    found.counts_tried.push_back(static_cast<double>(i + 1));
    found.errors.push_back(trials[i].error);
  }
  double const least = std::ranges::min_element(trials, {}, &trial::error)->error;
  auto& chosen = *std::ranges::find_if(trials, [&](trial const& one) { return one.error <= 1.01 * least; });

  found.labels = chosen.clusters.labels;
  found.count = chosen.clusters.centres.rows;
  found.examples.y.assign(found.labels.begin(), found.labels.end());
  found.test = chosen.test;
  auto squares = chosen.squares;
  double const typical = median(squares) + 1e-9;
  std::vector<float> nearest(found.count, std::numeric_limits<float>::infinity());
  found.representatives.resize(found.count);
  for (std::size_t day = 0; day < size; ++day) {
    found.oddness.push_back(std::sqrt(chosen.squares[day] / typical));
    int const label = found.labels[day];
    float const square = square_to(day, chosen.clusters.centres.row(label));
    if (square < nearest[label]) nearest[label] = square, found.representatives[label] = found.days[day];
  }
  return found;
}

std::vector<float> pattern_roots(day_patterns const& patterns, history const& past, calendar const& days,
                                 run_context const& context) {
  std::size_t const sensors = past.roots.sensors, periods = past.roots.periods;
  std::vector<float> means(patterns.count * sensors * periods), sizes(patterns.count);
  for (int const label : patterns.labels) ++sizes[label];
  parallel_for(context, sensors, [&](std::size_t sensor) {
    std::array<float, most_periods> filled{};
    float const level = past.level(sensor, past.roots.end_day - 1);
    for (std::size_t i = 0; i < patterns.days.size(); ++i) {
      write_filled(past, sensor, patterns.days[i], days, filled.data());
      int const label = patterns.labels[i];
      for (std::size_t p = 0; p < periods; ++p)
        means[(label * sensors + sensor) * periods + p] += level * filled[p] / sizes[label];
    }
  });
  return means;
}

}  // namespace tripcast::counts
