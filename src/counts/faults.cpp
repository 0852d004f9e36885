#include "counts/faults.h"

#include <algorithm>
#include <cmath>

#include "core/parallel.h"
#include "core/statistics.h"

namespace tripcast::counts {
namespace {

struct day_summary {
  float least = std::numeric_limits<float>::infinity(), peak = 0, total = 0;
  std::size_t known = 0;

  explicit day_summary(std::span<float const> day) {
    for (float const flow : day) {
      if (flow >= 0) least = std::min(least, flow), peak = std::max(peak, flow), total += flow, ++known;
    }
  }
  // Flatter than chance alone would leave it, which takes in a stuck reading that jitters.
  bool is_stuck() const { return known > 12 && peak > 0 && peak - least <= std::min(0.1F * peak, std::sqrt(peak)); }
};

class day_screen {
 public:
  day_screen(id_index sensor, sensor_habits const& habits, int period_seconds)
      : sensor_(sensor), habits_(habits), period_seconds_(period_seconds) {}

  void screen(epoch_day day, std::span<float> flows) {
    day_ = day;
    flows_ = flows;
    for (std::size_t p = 0; p < flows.size(); ++p) {
      if (flows[p] < 0) reject(p, p + 1, fault_kind::negative);
    }
    day_summary const summary(flows);
    bool const is_quiet_place = habits_.usual_total < 20;
    bool const is_silent = summary.known > 0 && summary.peak == 0;
    if (is_silent && 2 * summary.known > flows.size() && !is_quiet_place) reject(0, flows.size(), fault_kind::dead);
    if (summary.is_stuck()) reject(0, flows.size(), fault_kind::stuck);
    if (has_day_at_night()) reject(0, flows.size(), fault_kind::garbled);
    find_runs();
    for (std::size_t p = 0; p < flows.size(); ++p) {
      if (flows[p] > 3 * habits_.usual_peak + 50) reject(p, p + 1, fault_kind::spike);
    }
  }

  std::vector<detector_fault> faults;

 private:
  // Counts that have slid into the wrong hours put daytime traffic in the dead of night.
  bool has_day_at_night() const {
    int busy = 0;
    for (std::size_t p = 0; p < flows_.size(); ++p) {
      busy += habits_.busy.at(p) < 0.1F * habits_.usual_peak && flows_[p] > 0.35F * habits_.usual_peak + 30 ? 1 : 0;
    }
    return busy >= 3;
  }

  // Runs of zeros where even a quiet day has traffic, and of one repeated count.
  void find_runs() {
    for (std::size_t begin = 0, end = 0; begin < flows_.size(); begin = end) {
      float expected = habits_.quiet.at(begin);
      for (end = begin + 1; end < flows_.size() && flows_[end] == flows_[begin]; ++end)
        expected += habits_.quiet.at(end);
      if (flows_[begin] == 0 && expected >= 25) reject(begin, end, fault_kind::outage);
      if (flows_[begin] >= 20 && end - begin >= 5) reject(begin, end, fault_kind::stuck);
    }
  }

  void reject(std::size_t begin, std::size_t end, fault_kind kind) {
    auto const part = flows_.subspan(begin, end - begin);
    auto const known = std::ranges::find_if(part, [](float flow) { return !std::isnan(flow); });
    if (known == part.end()) return;
    auto const time = [&](std::size_t period) {
      return midnight_of(day_) + static_cast<epoch_seconds>(period) * period_seconds_;
    };
    if (faults.empty() || faults.back().kind != kind || faults.back().to < time(begin))
      faults.push_back({sensor_, kind, time(begin), 0, 0, *known});
    faults.back().to = std::max(faults.back().to, time(end));
    if (kind == fault_kind::stuck && habits_.is_always_stuck != 0) return;
    faults.back().periods += known_values(part);
    std::ranges::fill(part, no_flow);
  }

  id_index sensor_;
  sensor_habits const& habits_;
  int period_seconds_;
  epoch_day day_ = 0;
  std::span<float> flows_;
};

sensor_habits habits_of(flow_grid const& flows, std::size_t sensor) {
  std::vector<epoch_day> sound, stuck;
  for (auto day = flows.first_day; day < flows.end_day; ++day) {
    day_summary const summary(flows.at(sensor, day));
    if (summary.peak > 0) (summary.is_stuck() ? stuck : sound).push_back(day);
  }
  sensor_habits habits{.is_always_stuck = stuck.size() > 10 * sound.size() ? 1U : 0U};
  if (habits.is_always_stuck != 0) sound = stuck;
  std::vector<float> values;
  auto const over_days = [&](double share, auto const& value_of) {
    values.clear();
    for (auto const day : sound) {
      if (float const value = value_of(flows.at(sensor, day)); value >= 0) values.push_back(value);
    }
    return quantile(values, share);
  };
  // Above the median, so that a place with a busy season is not taken for faulty then.
  habits.usual_peak = over_days(0.8, [](auto day) { return day_summary(day).peak; });
  habits.usual_total = over_days(0.5, [](auto day) { return day_summary(day).total; });
  for (std::size_t p = 0; p < flows.periods; ++p) {
    habits.quiet.at(p) = or_else(over_days(0.1, [&](auto day) { return day[p]; }), 0.0F);
    habits.busy.at(p) = quantile(values, 0.75);
  }
  return habits;
}

}  // namespace

std::vector<sensor_habits> learn_habits(flow_grid const& flows, run_context const& context) {
  std::vector<sensor_habits> habits(flows.sensors);
  parallel_for(context, flows.sensors, [&](std::size_t sensor) { habits[sensor] = habits_of(flows, sensor); });
  return habits;
}

std::vector<detector_fault> screen_to_roots(flow_grid& flows, std::span<sensor_habits const> habits,
                                            run_context const& context) {
  std::vector<std::vector<detector_fault>> by_sensor(flows.sensors);
  parallel_for(
      context, flows.sensors,
      [&](std::size_t sensor) {
        day_screen screen(static_cast<id_index>(sensor), habits[sensor], flows.period_seconds());
        for (auto day = flows.first_day; day < flows.end_day; ++day) {
          screen.screen(day, flows.at(sensor, day));
          for (auto& flow : flows.at(sensor, day)) flow = std::sqrt(flow);
        }
        by_sensor[sensor] = std::move(screen.faults);
      },
      "Screening faults");
  std::vector<detector_fault> faults;
  for (auto const& own : by_sensor) faults.insert(faults.end(), own.begin(), own.end());
  return faults;
}

}  // namespace tripcast::counts
