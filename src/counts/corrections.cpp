#include "counts/corrections.h"

#include <algorithm>
#include <cmath>

#include "core/parallel.h"
#include "core/random.h"
#include "learn/boosting.h"
#include "learn/linear_regression.h"

namespace tripcast::counts {
namespace {

constexpr std::size_t signs = sensor_memory::signs;
// The inputs that follow the signs.
enum more_input : std::size_t {
  period_input = signs,
  weekday_input,
  sort_input,
  last_sort_input,
  expected_input,
  noise_input,
  linear_input,
  input_count
};
constexpr int settling_days = 14;
constexpr double next_day_rows = 160'000, later_rows = 40'000;

std::size_t span_of(auto const& firsts, int ahead) {
  return std::max<std::ptrdiff_t>(1, std::ranges::upper_bound(firsts, ahead) - firsts.begin()) - 1;
}

// Returns the root that the long run alone would give.
float write_inputs(sensor_memory const& memory, day_kind kind, std::size_t period, std::span<float const> expected,
                   float network, float* inputs) {
  float const unit = expected[period] + 1;
  memory.write_signs(kind, period, expected.size(), network, unit, inputs);
  inputs[period_input] = static_cast<float>(period);
  inputs[weekday_input] = static_cast<float>(kind.weekday);
  inputs[sort_input] = static_cast<float>(kind.sort + (kind.is_special ? 3 : 0));
  inputs[last_sort_input] = static_cast<float>(memory.last_sort());
  inputs[expected_input] = expected[period];
  inputs[noise_input] = memory.noise(kind, period);
  return expected[period] + unit * memory.lasting(kind, period);
}

// How the day has departed from its forecast so far: in all, in the last three periods and in the last one.
std::array<float, 3> today_signs(std::span<float const> errors, std::span<float const> forecast_roots, float root) {
  std::array<float, 3> found{};
  for (std::size_t i = 0; i < found.size(); ++i) {
    float error = 0, size = 2;
    for (std::size_t p = errors.size() - std::min(errors.size(), std::array<std::size_t, 3>{most_periods, 3, 1}.at(i));
         p < errors.size(); ++p) {
      if (!std::isnan(errors[p])) error += errors[p], size += forecast_roots[p] + 1;
    }
    found.at(i) = (root + 1) * error / size;
  }
  return found;
}

}  // namespace

// Past forecasts of whole sensor-days at one span of leads. An unknown period has weight 0.
struct corrections::replayed {
  learn::examples data{{0, input_count}};
  std::vector<epoch_day> days;  // by row
  std::size_t periods = 0;
  double independent_days = 0;

  void add(sensor_memory const& memory, epoch_day day, day_kind kind, std::span<float const> roots,
           std::span<float const> expected, float network) {
    if (2 * known_values(roots) < roots.size()) return;
    periods = roots.size();
    data.x.values.resize((data.x.rows += periods) * input_count);
    for (std::size_t p = 0; p < periods; ++p) {
      data.offset.push_back(write_inputs(memory, kind, p, expected, network, data.x.row(data.size())));
      data.y.push_back(or_else(roots[p], data.offset.back()));
      data.weight.push_back(std::isnan(roots[p]) ? 0 : 1);
      days.push_back(day);
    }
  }
};

float network_surprise(std::span<sensor_memory const> memories, epoch_day day) {
  std::vector<float> surprises;
  for (auto const& memory : memories) {
    if (memory.last_day() == day - 1) surprises.push_back(memory.surprise());
  }
  return or_else(median(surprises), 0.0F);
}

std::vector<corrections::replayed> corrections::replay(history const& past, flow_grid const& expected,
                                                       calendar const& days, std::vector<sensor_memory>& memories,
                                                       run_context const& context) {
  auto const& roots = past.roots;
  auto const known = static_cast<double>(known_values(roots.values));
  std::vector<day_kind> kinds;
  for (auto day = roots.first_day; day < roots.end_day; ++day) kinds.push_back(day_kind::of(day, days));
  std::vector<replayed> spans(first_leads.size());
  memories.resize(roots.sensors);
  random_stream random(context.seed);
  for (auto day = roots.first_day; day < roots.end_day; ++day) {
    context.progress("Replaying the history",
                     static_cast<double>(day - roots.first_day) / static_cast<double>(roots.days()));
    float const network = network_surprise(memories, day);
    for (std::size_t sensor = 0; sensor < roots.sensors; ++sensor) {
      if (memories[sensor].last_day() != day - 1 || memories[sensor].days_seen() < settling_days) continue;
      for (std::size_t span = 0; span < spans.size(); ++span) {
        int const first = first_leads.at(span), end = span + 1 < spans.size() ? first_leads.at(span + 1) : 366;
        auto const target = static_cast<epoch_day>(day - 1 + first + random.below(end - first));
        if (!roots.has(target)) continue;
        spans[span].independent_days += 1 / (first * std::sqrt(static_cast<double>(roots.sensors)));
        if (random.uniform() * known > (span == 0 ? next_day_rows : later_rows)) continue;
        spans[span].add(memories[sensor], target, kinds[target - roots.first_day], roots.at(sensor, target),
                        expected.at(sensor, target), network);
      }
    }
    parallel_blocks(context, roots.sensors, 32, [&](std::size_t begin, std::size_t end) {
      for (auto sensor = begin; sensor < end; ++sensor)
        memories[sensor].observe(day, kinds[day - roots.first_day], roots.at(sensor, day), expected.at(sensor, day));
    });
  }
  return spans;
}

// Returns the rows' errors.
std::vector<float> corrections::learn_lead(std::size_t span, replayed& rows, run_context const& context) {
  auto& rule = leads_[span];
  auto& data = rows.data;
  learn::examples linear{{data.size(), signs}, data.y, data.weight, data.offset};
  for (std::size_t i = 0; i < data.size(); ++i) std::copy_n(data.x.row(i), signs, linear.x.row(i));
  std::ranges::copy(learn::fit_least_absolute(std::move(linear), 40 / rows.independent_days, 0.3F),
                    rule.weights.begin());
  std::vector<float> errors(data.size());
  for (std::size_t i = 0; i < data.size(); ++i) {
    data.x.row(i)[linear_input] = learn::dot(rule.weights, data.x.row(i));
    errors[i] = data.y[i] - data.offset[i] - data.x.row(i)[linear_input];
  }
  if (span == 0 && data.size() >= 5000) {
    learn::examples left{data.x, errors, data.weight};
    std::vector<int> folds(data.size());
    for (std::size_t i = 0; i < data.size(); ++i) {
      float const reach = 1 + data.x.row(i)[noise_input];
      left.y[i] = std::clamp(errors[i], -reach, reach);
      folds[i] = rows.days[i] / 7 % 5;
    }
    trees_ = learn::fit_boosting(learn::outside_fold(left, folds, 0), learn::in_fold(left, folds, 0),
                                 {.rate = 0.15,
                                  .most_rounds = 80,
                                  .patience = 8,
                                  .leaves = 31,
                                  .bins = 63,
                                  .least_leaf_rows = 200,
                                  .input_share = 0.6},
                                 context);
  }
  std::vector<float> level_errors;
  for (std::size_t first = 0; first < data.size(); first += rows.periods) {
    float error = 0, size = 0;
    for (auto i = first; i < first + rows.periods; ++i) error += errors[i], size += data.offset[i] + 1;
    level_errors.push_back(std::abs(error / size));
  }
  rule.drift = median(level_errors);
  std::array<std::vector<float>, 2> scaled;
  for (std::size_t i = 0; i < data.size(); ++i) {
    auto const* inputs = data.x.row(i);
    if (data.weight[i] > 0)
      scaled.at(inputs[sort_input] >= 3 ? 1 : 0)
          .push_back(errors[i] / rule.spread(inputs[noise_input], inputs[expected_input]));
  }
  rule.bands[0] = learn::error_band::of(scaled[0], rule.bands[0]);
  rule.bands[1] = learn::error_band::of(scaled[1], {1.5F * rule.bands[0].low, 1.5F * rule.bands[0].high});
  return errors;
}

void corrections::learn_today(replayed const& rows, std::vector<float> const& errors) {
  std::vector<learn::examples> by_gap(first_gaps.size(), {{0, 3}});
  std::size_t const periods = rows.periods;
  std::vector<float> roots(periods);
  for (std::size_t first = 0; periods > 1 && first < errors.size(); first += periods) {
    std::size_t const known = 1 + scramble(first) % (periods - 1);
    for (std::size_t p = 0; p < periods; ++p) roots[p] = std::max(0.0F, rows.data.y[first + p] - errors[first + p]);
    for (std::size_t p = known; p < periods; ++p) {
      auto& data = by_gap[span_of(first_gaps, static_cast<int>(p - known + 1))];
      std::ranges::copy(today_signs({&errors[first], known}, roots, roots[p]), std::back_inserter(data.x.values));
      ++data.x.rows;
      data.y.push_back(errors[first + p]);
      data.weight.push_back(rows.data.weight[first + p]);
    }
  }
  for (std::size_t span = 0; span < today_.size(); ++span) {
    auto const& data = by_gap[span];
    if (data.size() < 50) continue;
    std::ranges::copy(learn::fit_least_absolute(data, 5.0 / static_cast<double>(data.size()), 0.3F),
                      today_[span].weights.begin());
    std::vector<float> before, after;
    for (std::size_t i = 0; i < data.size(); ++i) {
      before.push_back(std::abs(data.y[i]));
      after.push_back(std::abs(data.y[i] - learn::dot(today_[span].weights, data.x.row(i))));
    }
    today_[span].narrowing = (quantile(after, 0.8) + 1e-6F) / (quantile(before, 0.8) + 1e-6F);
  }
}

corrections::corrections(history const& past, flow_grid const& expected, calendar const& days,
                         std::vector<sensor_memory>& memories, run_context const& context)
    : leads_(first_leads.size()), today_(first_gaps.size()), trees_{learn::thresholds(input_count)} {
  auto spans = replay(past, expected, days, memories, context);
  auto const has_enough = [&](std::size_t span) {
    return spans[span].data.size() >= 10 * std::max<std::size_t>(spans[span].periods, 1);
  };
  if (has_enough(0)) learn_today(spans[0], learn_lead(0, spans[0], context));
  parallel_for(context, spans.size() - 1, [&](std::size_t i) {
    if (has_enough(i + 1)) learn_lead(i + 1, spans[i + 1], context);
  });
  for (std::size_t span = 1; span < spans.size(); ++span) {
    if (has_enough(span)) continue;
    leads_[span] = leads_[span - 1];  // the history is too short for this lead: trust the signs less, and widen
    for (auto& weight : leads_[span].weights) weight /= 2;
    leads_[span].drift = 1.3F * leads_[span].drift + 0.005F;
  }
}

corrections::corrections(model_file const& file)
    : leads_(file.get<lead_rule>("leads", first_leads.size())),
      today_(file.get<today_rule>("today", first_gaps.size())),
      trees_(learn::tree_ensemble::load(file, "trees")) {}

void corrections::save(model_file& file) const {
  file.put("leads", leads_);
  file.put("today", today_);
  trees_.save(file, "trees");
}

void corrections::correct(epoch_day day, day_kind kind, std::span<sensor_memory const> memories, float network,
                          std::span<float const> expected, std::span<root_forecast> forecasts) const {
  std::size_t const periods = expected.size() / memories.size();
  learn::input_matrix inputs(expected.size(), input_count);
  auto const lead_of = [&](std::size_t i) {
    int const lead = day - memories[i / periods].last_day();
    return lead > 0 ? lead : first_leads.back();  // a day of the history itself gets the long run
  };
  bool has_next_day = false;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    auto const& rule = leads_[span_of(first_leads, lead_of(i))];
    float* const row = inputs.row(i);
    float const lasting = write_inputs(memories[i / periods], kind, i % periods,
                                       expected.subspan(i - i % periods, periods), lead_of(i) == 1 ? network : 0, row);
    row[linear_input] = learn::dot(rule.weights, row);
    float const spread = rule.spread(row[noise_input], expected[i]);
    auto const band = rule.bands.at(kind.is_special ? 1 : 0);
    forecasts[i] = {lasting + row[linear_input], band.low * spread, band.high * spread};
    has_next_day |= lead_of(i) == 1;
  }
  auto const rest = has_next_day ? trees_.predict(inputs) : std::vector<float>();
  for (std::size_t i = 0; i < expected.size(); ++i)
    forecasts[i].root = std::max(0.0F, forecasts[i].root + (has_next_day && lead_of(i) == 1 ? rest[i] : 0));
}

void corrections::update_today(std::span<float const> roots, std::size_t first_unknown,
                               std::span<root_forecast> forecasts) const {
  while (first_unknown > 0 && std::isnan(roots[first_unknown - 1])) --first_unknown;
  std::vector<float> errors(first_unknown), forecast_roots(first_unknown);
  for (std::size_t p = 0; p < first_unknown; ++p) errors[p] = roots[p] - (forecast_roots[p] = forecasts[p].root);
  for (std::size_t p = first_unknown; first_unknown > 0 && p < forecasts.size(); ++p) {
    auto const& [weights, narrowing] = today_[span_of(first_gaps, static_cast<int>(p - first_unknown + 1))];
    auto const [root, low, high] = forecasts[p];
    forecasts[p] = {std::max(0.0F, root + learn::dot(weights, today_signs(errors, forecast_roots, root).data())),
                    narrowing * low, narrowing * high};
  }
}

}  // namespace tripcast::counts
