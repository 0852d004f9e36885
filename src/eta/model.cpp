#include "eta/model.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <set>

#include "core/parallel.h"
#include "core/partitions.h"
#include "core/random.h"
#include "core/statistics.h"

namespace tripcast::eta {
namespace {

float root_of(float travel) { return std::sqrt(std::max(travel, 0.0F) + 30); }

// A run's expectations never come from its own stretch of days or, with few days, of hours. So they are as far off as
// they will be in the future.
std::vector<expectation> held_out_expectations(run_table const& table, run_context const& context) {
  constexpr std::size_t folds = 6;
  std::vector<std::int64_t> when(std::from_range, table.runs | std::views::transform(&run_table::run::day));
  if (std::set(std::from_range, when).size() < 4) {
    for (auto&& [time, run] : std::views::zip(when, table.runs))
      time = std::ranges::max(table.calls_of(run), {}, &run_table::call::known).known;
  }
  std::vector const times(std::from_range, std::set(std::from_range, when));
  std::vector<std::size_t> fold_of(when.size());
  for (auto&& [fold, time] : std::views::zip(fold_of, when))
    fold = (std::ranges::lower_bound(times, time) - times.begin()) * folds / times.size();
  std::vector<expectation> expected(table.calls.size());
  parallel_for(
      context, folds,
      [&](std::size_t fold) {
        link_history(table, [&](std::size_t run) {
          return fold_of[run] != fold;
        }).expect(table, [&](std::size_t run) { return fold_of[run] == fold; }, expected);
      },
      "Learning link times");
  return expected;
}

std::vector<expectation> expectations(run_table const& table, link_history const& history) {
  std::vector<expectation> expected;
  history.expect(table, [](std::size_t) { return true; }, expected);
  return expected;
}

}  // namespace

std::vector<std::string> method_names() {
  return {"auto", "history", "linear", "ann", "lstm-base", "lstm", "lightgbm"};
}

replayed replayed::part(bool held_out) const {
  replayed some;
  some.batch.x.values.reserve(batch.x.values.size());  // what is never touched takes no memory
  for (std::size_t i = 0; i < batch.forecasts.size(); ++i) {
    if ((is_held_out[i] != 0) != held_out) continue;
    auto const& [run, call, first, end] = batch.forecasts[i];
    some.batch.forecasts.push_back({run, call, some.took.size(), some.took.size() + end - first});
    some.batch.x.values.insert(some.batch.x.values.end(), batch.x.row(first), batch.x.row(end));
    some.took.insert(some.took.end(), &took[first], &took[first] + (end - first));
    some.travel.insert(some.travel.end(), &travel[first], &travel[first] + (end - first));
  }
  some.batch.x.rows = some.took.size();
  return some;
}

training::training(run_table const& table, run_context const& context)
    : history(std::make_shared<link_history const>(table, [](std::size_t) { return true; })) {
  constexpr double most_rows = 600'000, longest_travel = 4 * seconds_per_hour;
  double rows = 1;
  for (auto const& run : table.runs) {
    for (auto call = run.first; call < run.end; ++call)
      rows += table.calls[call].known != 0 ? static_cast<double>(run.end - call - 1) : 0;
  }
  data.batch.x.values.reserve(static_cast<std::size_t>(1.05 * std::min(rows, most_rows)) * forecast_batch::inputs);
  live_links live(table, held_out_expectations(table, context));
  auto const last_known = std::ranges::max(table.calls, {}, &run_table::call::known).known;
  random_stream random(context.seed);
  for (std::vector<std::pair<std::size_t, std::size_t>> origins; live.advance(origins);) {
    for (auto const& [run, call] : origins) {
      if (random.uniform() * rows > most_rows) continue;
      context.progress("Replaying the history", live.share_done());
      live.add_forecast(run, call, data.batch);
      float usual = 0;
      for (auto next = call + 1; next < table.runs[run].end; ++next) {
        // Near the end of the data only the quick vehicles have arrived, and they would teach that all are quick.
        usual += data.batch.x.row(data.took.size())[forecast_batch::usual];
        bool const has_time_to_arrive = seconds_from(live.now(), last_known) > 1.4F * usual + 180;
        float const travel = seconds_from(table.calls[call].time, table.calls[next].time);
        data.took.push_back(has_time_to_arrive ? table.took(next) : std::nanf(""));
        data.travel.push_back(has_time_to_arrive && travel >= 0 && travel < longest_travel ? travel : std::nanf(""));
      }
    }
  }
  if (std::ranges::count_if(data.took, [](float seconds) { return seconds >= 0; }) < 20) {
    throw input_error("", "the arrivals have too few link times to learn from",
                      "Give some dozens of passages at successive stops, at the least.");
  }
  // A day or two cannot tell what the clock does from what happened to come then.
  if (table.runs.back().day - table.runs.front().day < 3) {
    using enum forecast_batch::input;
    for (std::size_t row = 0; row < data.batch.x.rows; ++row) {
      for (auto const input : {is_weekend, weekday, clock_sine, clock_cosine, hour, network_pace})
        data.batch.x.row(row)[input] = 0;
    }
  }
  // The latest are held out, by whole runs, since the forecasts of one run share their errors.
  std::set<std::size_t> late;
  for (std::size_t i = data.batch.forecasts.size() * 78 / 100; i < data.batch.forecasts.size(); ++i)
    late.insert(data.batch.forecasts[i].run);
  for (auto const& one : data.batch.forecasts) data.is_held_out.push_back(late.contains(one.run) ? 1 : 0);
  if (std::ranges::count(data.is_held_out, 0) * 3 < std::ssize(data.is_held_out)) {
    for (std::size_t i = 0; i < data.is_held_out.size(); ++i)
      data.is_held_out[i] = 5 * i >= 4 * data.is_held_out.size() ? 1 : 0;
  }
}

error_quantiles::error_quantiles(replayed const& held_out, std::span<float const> travel) {
  std::vector<std::pair<float, float>> errors;
  for (std::size_t row = 0; row < travel.size(); ++row) {
    if (held_out.travel[row] > held_out.batch.x.row(row)[forecast_batch::since])
      errors.emplace_back(travel[row], (held_out.travel[row] - travel[row]) / root_of(travel[row]));
  }
  // Errors of few runs understate what other runs will do.
  std::set<std::size_t> runs;
  for (auto const& one : held_out.batch.forecasts) runs.insert(one.run);
  for (auto& [ahead, error] : errors) error *= 1 + 4 / static_cast<float>(runs.size() + 4);
  // Floats that are not negative sort as their bits do.
  radix_sort(errors, [](auto const& one) { return std::bit_cast<std::uint32_t>(std::max(0.0F, one.first)); });
  std::size_t const count = std::clamp<std::size_t>(errors.size() / 1000, 1, 12);
  for (std::size_t i = 0; i < count; ++i) {
    std::size_t const first = errors.size() * i / count, end = errors.size() * (i + 1) / count;
    std::vector<float> own;
    for (auto k = first; k < end; ++k) own.push_back(errors[k].second);
    if (own.size() < 30) own = {-5, 5};  // too few to tell, so wide
    auto& made = horizons_.emplace_back(end > first ? errors[(first + end) / 2].first : 0);
    std::ranges::sort(own);
    for (std::size_t step = 0; step <= steps; ++step)
      made.errors.at(step) = sorted_quantile<float>(own, std::clamp(static_cast<double>(step) / steps, 0.005, 0.995));
  }
}

error_quantiles::error_quantiles(model_file const& file) : horizons_(file.get<horizon>("errors")) {
  model_file::check(!horizons_.empty(), "errors");
}
void error_quantiles::save(model_file& file) const { file.put("errors", horizons_); }

float error_quantiles::at(float travel, double share) const {
  auto const after = std::ranges::upper_bound(horizons_, travel, {}, &horizon::travel);
  auto const &low = after == horizons_.begin() ? *after : after[-1], &high = after == horizons_.end() ? low : *after;
  float const part = high.travel > low.travel ? (travel - low.travel) / (high.travel - low.travel) : 0;
  return root_of(travel) *
         std::lerp(sorted_quantile<float>(low.errors, share), sorted_quantile<float>(high.errors, share), part);
}

arrival_forecast error_quantiles::bounded(std::uint32_t from, float travel, double quantile,
                                          arrival_forecast before) const {
  auto const instant = [&](float offset) {
    return from + static_cast<std::uint32_t>(std::lrint(std::clamp(travel + offset, 0.0F, 1e6F)));
  };
  auto const arrival = std::max(before.arrival, instant(quantile == 0.5 ? 0 : at(travel, quantile) - at(travel, 0.5)));
  return {arrival, std::clamp(instant(at(travel, 0.1)), before.low, arrival),
          std::max({instant(at(travel, 0.9)), before.high, arrival})};
}

model model::unfitted(std::string const& timezone) {
  return {"timetable", timezone,
          std::make_shared<link_history const>(run_table{timezone}, [](std::size_t) { return true; }),
          timetable_method(), error_quantiles({}, {})};
}

model model::fit(std::string const& method, std::string timezone, training const& past, run_context const& context) {
  auto [trial, final] = method == "auto" ? fit_auto(past.data, context)
                                         : fitted_pair{fit_link_method(method, past.data.part(false), context)};
  auto const held_out = past.data.part(true);
  error_quantiles errors(held_out, trial->travel(held_out.batch));
  return {method, std::move(timezone), past.history, std::move(final ? final : trial), std::move(errors)};
}

model model::load(model_file const& file) {
  std::string const method = file.header.at("method");
  return {method, file.header.at("timezone"), std::make_shared<link_history const>(file),
          method == "auto" ? load_auto(file) : load_link_method(method, file), error_quantiles(file)};
}

void model::save(model_file& file) const {
  file.header.update({{"method", method}, {"timezone", timezone}});
  history->save(file);
  fitted->save(file);
  errors.save(file);
}

std::vector<arrival_forecast> model::forecast(run_table const& table, forecast_batch const& batch,
                                              double quantile) const {
  auto const travel = fitted->travel(batch);
  std::vector<arrival_forecast> made(travel.size());
  for (auto const& one : batch.forecasts) {
    auto const& from = table.calls[one.call];
    arrival_forecast before{from.known, from.known, from.known};
    for (auto row = one.first; row < one.end; ++row)
      made[row] = before = errors.bounded(from.time, travel[row], quantile, before);
  }
  return made;
}

replay::replay(run_table const& table, link_history const& history, replay_scope scope)
    : table_(table), live_(table, expectations(table, history)), scope_(std::move(scope)) {}

std::vector<forecast_batch> replay::next_batches(std::size_t count) {
  constexpr std::size_t batch_rows = 8192;
  std::vector<forecast_batch> batches;
  std::vector<std::pair<std::size_t, std::size_t>> origins;
  while ((batches.size() < count || batches.back().x.rows < batch_rows) && live_.advance(origins)) {
    auto const& [from, to, routes] = scope_;
    std::erase_if(origins, [&](auto const& one) { return !routes.empty() && !routes[table_.runs[one.first].route]; });
    if (live_.now() < from || live_.now() > to || origins.empty()) continue;
    if (batches.empty() || batches.back().x.rows >= batch_rows)
      batches.emplace_back().x.values.reserve((batch_rows + 1024) * forecast_batch::inputs);
    for (auto const& [run, call] : origins) live_.add_forecast(run, call, batches.back());
  }
  return batches;
}

}  // namespace tripcast::eta
