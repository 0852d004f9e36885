#include "counts/flows.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <numeric>

#include "core/error.h"
#include "core/parallel.h"
#include "core/text.h"

namespace tripcast::counts {
namespace {

constexpr std::size_t most_cells = 1'500'000'000;
constexpr int most_days = 31 * 366, stray_gap_days = 2 * 366;

}  // namespace

flow_grid::flow_grid(std::size_t sensor_count, std::size_t period_count, epoch_day first, epoch_day end)
    : sensors(sensor_count), periods(period_count), first_day(first), end_day(std::max(first, end)) {
  if (sensors * days() * periods > most_cells || days() > most_days) {
    throw input_error("",
                      std::format("{} from {} to {} are too many: the limits are 31 years and 1.5 billion sensor-hours",
                                  counted(sensors, "sensor"), date_text(first), date_text(end - 1)),
                      "Check the dates, or give fewer sensors or years.");
  }
  values.assign(sensors * days() * periods, no_flow);
}

flow_grid flow_grid::between(epoch_day first, epoch_day end) const {
  flow_grid part(sensors, periods, std::max(first, first_day), std::min(end, end_day));
  for (std::size_t sensor = 0; sensor < sensors && part.days() > 0; ++sensor) {
    std::copy_n(at(sensor, part.first_day).data(), part.days() * periods, part.at(sensor, part.first_day).data());
  }
  return part;
}

std::size_t periods_for(int slot_seconds) {
  int period = slot_seconds;
  while (period < seconds_per_hour || seconds_per_day % period != 0) period += slot_seconds;
  return seconds_per_day / period;
}

std::size_t known_values(std::span<float const> values) {
  return std::ranges::count_if(values, [](float value) { return !std::isnan(value); });
}

std::pair<epoch_day, epoch_day> days_spanned(count_series<float> const& series, input_log& log) {
  std::vector<std::size_t> by_day(day_of(epoch_seconds{1} << 32) + 1);
  for (auto const& own : series.readings) {
    for (auto const& one : own) ++by_day[one.time / seconds_per_day];
  }
  struct stretch {
    epoch_day first, last;
    std::size_t counts;
  };
  std::vector<stretch> stretches;
  for (epoch_day day = 0; day < std::ssize(by_day); ++day) {
    if (by_day[day] == 0) continue;
    if (stretches.empty() || day - stretches.back().last > stray_gap_days) stretches.push_back({day, day, 0});
    stretches.back().last = day;
    stretches.back().counts += by_day[day];
  }
  auto const largest = std::ranges::max(stretches, {}, &stretch::counts).counts;
  std::span rest(stretches);
  auto const drops = [&](stretch const& end) {
    if (end.last - end.first > 1 || 20 * end.counts > largest) return false;
    log.drop("stray date, years from the rest", end.counts, date_text(end.first));
    return true;
  };
  while (drops(rest.front())) rest = rest.subspan(1);
  while (drops(rest.back())) rest = rest.first(rest.size() - 1);
  return {rest.front().first, rest.back().last + 1};
}

void add_up_slots(count_series<float> const& series, std::span<id_index const> rows, flow_grid& flows, input_log& log,
                  run_context const& context) {
  std::uint32_t const period = flows.period_seconds();
  std::vector<std::size_t> incomplete(rows.size());
  parallel_for(context, rows.size(), [&](std::size_t sensor) {
    auto const& readings = series.readings[sensor];
    for (auto next = readings.begin(); rows[sensor] != no_id && next != readings.end();) {
      auto const start = next->time - next->time % period;
      float sum = 0, least = 0;
      std::size_t slots = 0;
      for (; next != readings.end() && next->time - start < period; ++next, ++slots)
        sum += next->count, least = std::min(least, next->count);
      if (!flows.has(day_of(start))) continue;
      if (slots * series.slot_seconds[sensor] != period) {
        incomplete[sensor] += slots;
        continue;
      }
      flows.at(rows[sensor], day_of(start))[second_of_day(start) / period] = least < 0 ? least : sum;
    }
  });
  log.drop("does not make up a whole " + slot_name(flows.period_seconds()) + " period",
           std::reduce(incomplete.begin(), incomplete.end()));
}

}  // namespace tripcast::counts
