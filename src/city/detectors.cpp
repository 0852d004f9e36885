#include "city/detectors.h"

#include <cmath>
#include <format>
#include <numbers>

#include "city/bump.h"

namespace tripcast::city {
namespace {

// What a faulty detector reports in place of `count`; NaN for nothing.
double with_faults(double count, std::size_t sensor, int day, double hour, double per_hour) {
  switch (sensor % 12) {
    case 1: return day >= 100 && day < 114 ? 0 : count;
    case 2: return day >= 200 && day < 207 ? std::round(3600 / per_hour) + std::fmod(count, 2) : count;
    case 3: return day % 90 == 45 && hour == 3 ? 20000 : count;
    case 4: return day % 70 == 30 && hour >= 9 && hour < 14 ? 0 : count;
    case 5: return day % 120 == 60 && hour == 12 ? -9999 : count;
    case 7: return day < 150 ? no_number : count;
    default: return count;
  }
}

}  // namespace

detectors::detectors(std::size_t count, int days, int slot_minutes, std::uint64_t seed)
    : count_(count), days_(days), slot_minutes_(slot_minutes), random_(seed), calendar_(*region_calendar(region)) {}

double detectors::expected(std::size_t sensor, epoch_day day, double hour) const {
  auto own = random_.branch(sensor);
  double const size = own.uniform(300, 1500), inbound = own.uniform(), seasonal = own.uniform(0.02, 0.1);
  int const weekday = calendar_.weekday_like(day);
  auto const date = civil(day);
  bool const is_quiet = (date.month == 12 && date.day > 23) || date.month == 8 ||
                        (!calendar_.is_working_day(day - 1) && !calendar_.is_working_day(day + 1));
  double const commuters = weekday > 4 ? 0 : is_quiet ? 0.55 : 1;
  double const shape = 0.04 + (weekday == 6 ? 0.35 : 0.5) * bump(hour, weekday > 4 ? 14.5 : 13.5, 4.3) +
                       commuters * (inbound * 0.7 * bump(hour, 7.8, 1) +
                                    (1 - inbound) * 0.6 * bump(hour, weekday == 4 ? 15.5 : 17, 1.4));
  double const years = (day - first_day) / 365.25;
  double const weather = std::exp(0.025 * random_.branch(1'000'000 + day).normal());
  double const works = sensor % 12 == 6 && years > 1 ? 0.6 : 1;
  return size * shape * weather * works * (1 + 0.02 * years) * (1 - seasonal * std::cos(2 * std::numbers::pi * years));
}

table_stream detectors::counts() const {
  std::vector<std::string> names(count_);
  for (std::size_t sensor = 0; sensor < count_; ++sensor) names[sensor] = std::format("D{:04}", sensor);
  auto const add_day = [*this](table& batch, std::size_t number) {
    auto const day = static_cast<epoch_day>(first_day + number);
    double const per_hour = 60.0 / slot_minutes_;
    for (std::size_t sensor = 0; sensor < count_; ++sensor) {
      auto noise = random_.branch(sensor).branch(day);
      double mean = 0;
      for (int minute = 0; minute < 1440; minute += slot_minutes_) {
        if (minute % 60 == 0) mean = expected(sensor, day, minute / 60.0 + 0.5) / per_hour;
        double const count =
            with_faults(noise.poisson(mean), sensor, static_cast<int>(number), minute / 60.0, per_hour);
        if (std::isnan(count)) continue;
        batch[0].integers.push_back(midnight_of(day) + 60 * minute);
        batch[1].integers.push_back(static_cast<std::int64_t>(sensor));
        batch[2].numbers.push_back(count);
      }
    }
  };
  return {{{"time", column_type::clock_time}, text_column("sensor", names), {"count"}},
          static_cast<std::size_t>(days_),
          add_day};
}

}  // namespace tripcast::city
