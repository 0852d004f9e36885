#include "counts/model.h"

#include <algorithm>
#include <cmath>

#include "counts/patterns.h"

namespace tripcast::counts {

std::vector<std::string> method_names() { return {"auto", "forest", "logistic"}; }

std::unique_ptr<forecaster> fit_method(std::string const& name, fit_task const& task) {
  if (name == "auto") return fit_auto(task);
  auto const kind = classifier_named(name);
  return fit_patterns(task, find_patterns(task, kind), kind);
}

model model::fit(std::string const& method, id_pool sensors, slot_shares slots, fit_task const& task) {
  auto const& roots = task.past.roots;
  std::vector<std::uint8_t> is_counted(roots.periods), is_forecast;
  for (std::size_t first = 0; first < roots.values.size(); first += roots.periods) {
    for (std::size_t p = 0; p < roots.periods; ++p) is_counted[p] |= std::isnan(roots.values[first + p]) ? 0 : 1;
  }
  for (std::size_t sensor = 0; sensor < roots.sensors; ++sensor) {
    is_forecast.resize(is_forecast.size() + roots.periods);
    if (task.past.has_counts(sensor)) std::ranges::copy(is_counted, is_forecast.end() - std::ssize(is_counted));
  }
  return {method,           std::move(sensors), roots.first_day,        roots.end_day,           roots.periods,
          task.past.habits, std::move(slots),   std::move(is_forecast), fit_method(method, task)};
}

model model::load(model_file const& file) {
  auto const& header = file.header;
  model loaded{header.at("method"), id_pool(header.at("sensors").get<std::vector<std::string>>()),
               header.at("first_day"), header.at("end_day")};
  std::size_t const sensors = loaded.sensors.size();
  loaded.slots.slot_seconds = header.at("slot_seconds");
  model_file::check(loaded.slots.slot_seconds > 0 && seconds_per_day % loaded.slots.slot_seconds == 0, "slot length");
  loaded.periods = periods_for(loaded.slots.slot_seconds);
  loaded.habits = file.get<sensor_habits>("habits", sensors);
  loaded.slots.shares = file.get<float>("slot_shares", sensors * 2 * loaded.slots.slots());
  loaded.slots.noise = file.get<float>("slot_noise", sensors);
  loaded.is_forecast = file.get<std::uint8_t>("is_forecast", sensors * loaded.periods);
  loaded.fitted = (loaded.method == "auto" ? load_auto : load_patterns)(file, sensors, loaded.periods);
  return loaded;
}

void model::save(model_file& file) const {
  file.header.update({{"method", method},
                      {"sensors", sensors.names()},
                      {"first_day", first_day},
                      {"end_day", end_day},
                      {"slot_seconds", slots.slot_seconds}});
  file.put("habits", habits);
  file.put("slot_shares", slots.shares);
  file.put("slot_noise", slots.noise);
  file.put("is_forecast", is_forecast);
  fitted->save(file);
}

table model::forecast_columns() const {
  return {{"time", column_type::clock_time}, text_column("sensor", sensors.names()), {"count"}, {"low"}, {"high"}};
}

void model::add_rows(table& columns, epoch_day day, std::span<root_forecast const> forecasts, calendar const& days,
                     local_clock* clock) const {
  constexpr float normal_bound = 1.2816F;
  bool const is_day_off = !days.is_working_day(day);
  auto const flow = [](float root) { return root > 0 ? std::nearbyint(100.0 * root * root) / 100 : 0; };
  for (std::size_t slot = 0; slot < slots.slots(); ++slot) {
    auto const time = midnight_of(day) + static_cast<epoch_seconds>(slot) * slots.slot_seconds;
    if (clock != nullptr && clock->is_skipped(time) && clock->is_skipped(time + slots.slot_seconds - 1)) continue;
    for (std::size_t sensor = 0, cell = slot * periods / slots.slots(); sensor < sensors.size();
         ++sensor, cell += periods) {
      if (is_forecast[cell] == 0) continue;
      // A slot has its share of the period's error, and counting noise of its own.
      float const share = slots.share(sensor, is_day_off, slot),
                  noise = normal_bound * normal_bound * slots.noise[sensor];
      auto const [period_root, low, high] = forecasts[cell];
      float const root = std::sqrt(share) * period_root;
      columns[0].integers.push_back(time);
      columns[1].integers.push_back(static_cast<std::int64_t>(sensor));
      columns[2].numbers.push_back(flow(root));
      columns[3].numbers.push_back(flow(root - std::sqrt(share * low * low + noise)));
      columns[4].numbers.push_back(flow(root + std::sqrt(share * high * high + noise)));
    }
  }
}

}  // namespace tripcast::counts
