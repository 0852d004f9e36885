#include "metro/model.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace tripcast::metro {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(service_clock, slot_seconds, first_second, slots_per_day)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(forecast_settings, clock, delay_slots, horizons, components, window, neighbours,
                                   next_stations)

namespace {

// Of the root of a station's entries: counting noise, and an error of some 4% in the entries themselves.
float spread_of(float entries) { return std::sqrt(0.25F + 0.0004F * entries); }

float row_sum(trip_square const& trips, std::size_t stations, std::size_t origin) {
  return std::reduce(&trips[origin * stations], &trips[origin * stations] + stations);
}

// From a replay of some slots of the last days.
std::vector<learn::error_band> calibrate(model const& fitted, observed const& known) {
  auto const& settings = known.settings;
  bool const is_slow = fitted.method == "pca-knn" && !fitted.fitted;
  std::int64_t const per_day = settings.clock.slots_per_day, days = is_slow ? 1 : 7;
  auto const first = std::max(known.first_slot() + per_day, fitted.end_slot - days * per_day - 1);
  auto const forecast_of = fitted.start(known);
  std::vector<std::vector<float>> errors(settings.horizons.size());
  for (auto now = first; now < fitted.end_slot; now += 1 + days * per_day / 60) {
    for (std::size_t i = 0; i < errors.size(); ++i) {
      auto const slot = now + settings.horizons[i];
      if (slot >= fitted.end_slot || known.at(slot).empty()) continue;
      auto const trips = forecast_of(now, settings.horizons[i]);
      std::vector<float> truth(known.stations());
      for (auto const one : known.at(slot)) truth[one.origin] += one.trips;
      for (std::size_t station = 0; station < truth.size(); ++station) {
        float const entries = row_sum(trips, truth.size(), station);
        if (entries > 0) errors[i].push_back((std::sqrt(truth[station]) - std::sqrt(entries)) / spread_of(entries));
      }
    }
  }
  std::vector<learn::error_band> bands;
  bands.reserve(errors.size());
  for (auto const& own : errors) bands.push_back(learn::error_band::of(own, {-2.5F, 2.5F}));
  return bands;
}

}  // namespace

std::vector<std::string> method_names() { return {"auto", "average", "pca-knn"}; }

model model::fit(std::string const& method, observed const& known, std::int64_t end) {
  model made{method, known.settings, known.flows.stations, end};
  if (method == "auto") made.fitted = fit_auto(known, end);
  if (method == "pca-knn" && known.settings.next_stations.empty()) made.fitted = fit_pca_knn(known, end);
  made.bands = calibrate(made, known);
  return made;
}

model model::load(model_file const& file) {
  auto const& header = file.header;
  model loaded{header.at("method"), nlohmann::json(header.at("settings")),
               id_pool(header.at("stations").get<std::vector<std::string>>()), header.at("end_slot")};
  auto const& settings = loaded.settings;
  model_file::check(settings.clock.slot_seconds > 0 && settings.clock.slots_per_day > 0 && !settings.horizons.empty(),
                    "slots");
  if (loaded.method == "auto") loaded.fitted = load_auto(file, settings);
  if (loaded.method == "pca-knn" && settings.next_stations.empty()) loaded.fitted = load_pca_knn(file);
  loaded.bands = file.get<learn::error_band>("bands", settings.horizons.size());
  return loaded;
}

void model::save(model_file& file) const {
  file.header.update({{"method", method},
                      {"settings", json(nlohmann::json(settings))},
                      {"stations", stations.names()},
                      {"end_slot", end_slot}});
  file.put("bands", bands);
  if (fitted) fitted->save(file);
}

slot_forecasts model::start(observed const& known) const {
  return fitted ? fitted->start(known) : method == "average" ? historical_average(known) : local_pca_knn(known);
}

std::vector<entries_forecast> model::entries_of(trip_square const& trips, std::size_t stations_now, int horizon) const {
  auto const band = bands[std::ranges::find(settings.horizons, horizon) - settings.horizons.begin()];
  std::vector<entries_forecast> forecasts(stations_now);
  for (std::size_t station = 0; station < stations_now; ++station) {
    float const entries = row_sum(trips, stations_now, station);
    auto const bound = [&](float side) {
      return entries > 0 ? std::pow(std::max(0.0F, std::sqrt(entries) + side * spread_of(entries)), 2.0F) : 0;
    };
    forecasts[station] = {entries, std::min(entries, bound(band.low)), std::max(entries, bound(band.high))};
  }
  return forecasts;
}

}  // namespace tripcast::metro
