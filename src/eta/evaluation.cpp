#include "eta/evaluation.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/parallel.h"
#include "core/random.h"
#include "core/text.h"

namespace tripcast::eta {
namespace {

// Bounds of 0 mean that there is no interval, and an arrival of 0 no forecast.
void add_batch(run_table const& table, forecast_batch const& batch, std::span<arrival_forecast const> made,
               method_score& score) {
  constexpr std::size_t most_sampled = 3000;
  for (auto const& one : batch.forecasts) {
    auto const& from = table.calls[one.call];
    for (auto row = one.first; row < one.end; ++row) {
      auto const& to = table.calls[one.call + 1 + row - one.first];
      if (to.time <= from.known || made[row].arrival == 0) continue;
      float const horizon = seconds_from(from.known, to.time), late = seconds_from(made[row].arrival, to.time);
      auto const span = std::ranges::upper_bound(method_score::horizon_minutes, horizon / 60) -
                        method_score::horizon_minutes.begin() - 1;
      for (auto* tally : {&score.all, &score.by_horizon.at(span), &score.by_route[table.runs[one.run].route]}) {
        tally->add(late, horizon);
        if (made[row].low != 0) tally->covered.add(to.time >= made[row].low && to.time <= made[row].high ? 100 : 0);
      }
      if (row == one.first) score.by_link[to.link].add(late, seconds_from(from.time, to.time));
      score.add_to_benchmark(horizon, late);
      auto const seen = static_cast<std::size_t>(score.all.absolute.weight),
                 place = seen <= most_sampled ? seen - 1 : scramble(seen) % seen;  // a reservoir
      if (place >= most_sampled) continue;
      score.real_minutes.resize(std::min(seen, most_sampled)), score.forecast_minutes.resize(score.real_minutes.size());
      score.real_minutes[place] = horizon / 60, score.forecast_minutes[place] = (horizon - late) / 60;
    }
  }
}

std::vector<arrival_forecast> by_timetable(run_table const& table, forecast_batch const& batch, bool adds_delay) {
  std::vector<arrival_forecast> made(batch.x.rows);
  for (auto const& one : batch.forecasts) {
    auto const& from = table.calls[one.call];
    for (auto row = one.first; row < one.end; ++row) {
      auto const due = table.calls[one.call + 1 + row - one.first].due;
      if (due != 0 && from.due != 0)
        made[row].arrival = std::max(from.known, adds_delay ? due + from.time - from.due : due);
    }
  }
  return made;
}

}  // namespace

void error_tally::add(float error, float horizon) {
  absolute.add(std::abs(error));
  if (horizon >= 30) relative.add(100 * std::abs(error) / horizon);
}

void method_score::add_to_benchmark(float horizon, float late) {
  struct span {
    float end, early, late;
  };
  constexpr std::array<span, 4> spans{{{180, 30, 90}, {360, 60, 150}, {600, 60, 210}, {900, 90, 270}}};
  auto const own = std::ranges::upper_bound(spans, horizon, {}, &span::end);
  if (own != spans.end())
    benchmark_hits.at(own - spans.begin()).add(late >= -own->early && late <= own->late ? 100 : 0);
}

double method_score::benchmark() const {
  running_mean mean;
  for (auto const& hits : benchmark_hits) mean.add(hits.value());
  return mean.value();
}

std::uint32_t test_start(run_table const& table, std::optional<int> test_days) {
  std::set const days(std::from_range, table.runs | std::views::transform(&run_table::run::day));
  if (test_days >= std::ssize(days))
    throw input_error("", "the arrivals have only " + counted(days.size(), "service day"),
                      "Give fewer --test-days, or --from.");
  if (!test_days && days.size() >= 4) test_days = std::lround(static_cast<double>(days.size()) / 4);
  auto const first_day = test_days ? *std::prev(days.end(), *test_days) : *days.begin();
  std::vector<double> known;
  for (auto const& run : table.runs) {
    for (auto const& call : table.calls_of(run)) {
      if (call.known != 0 && run.day >= first_day) known.push_back(call.known);
    }
  }
  return static_cast<std::uint32_t>(std::ceil(or_else(quantile(known, test_days ? 0 : 0.75), 0.0)));
}

std::vector<method_score> score_methods(run_table const& table, std::uint32_t from,
                                        std::vector<std::string> const& methods, double quantile,
                                        run_context const& context) {
  training const past(table.known_before(from), context);
  std::vector<model> models;
  models.reserve(methods.size());
  for (auto const& name : methods) models.push_back(model::fit(name, table.timezone, past, context));
  auto names = methods;
  if (std::ranges::any_of(table.calls, [](auto const& call) { return call.due != 0; }))
    names.insert(names.end(), {"timetable", "timetable + delay"});
  std::vector<method_score> scores;
  scores.reserve(names.size());
  for (auto const& name : names)
    scores.push_back({.name = name,
                      .by_route = std::vector<error_tally>(table.routes.size()),
                      .by_link = std::vector<error_tally>(table.links.size())});
  replay later(table, *past.history, {from});
  for (auto batches = later.next_batches(8); !batches.empty(); batches = later.next_batches(8)) {
    context.progress("Replaying the test days", later.share_done());
    parallel_for(context, scores.size(), [&](std::size_t i) {
      for (auto const& batch : batches)
        add_batch(table, batch,
                  i < models.size() ? models[i].forecast(table, batch, quantile)
                                    : by_timetable(table, batch, i > models.size()),
                  scores[i]);
    });
  }
  return scores;
}

}  // namespace tripcast::eta
