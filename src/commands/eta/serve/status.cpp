#include "commands/eta/serve/status.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <ranges>
#include <utility>

#include "eta/matcher.h"

namespace tripcast::commands::serve {

void status::count(std::map<std::string_view, std::size_t> const& more) {
  std::string_view const repeated = eta::outcome_names[std::to_underlying(eta::outcome::repeated)];
  if (more.size() > more.count(repeated)) {
    for (auto& [fate, positions] : recent_fates) positions /= 2;
  }
  for (auto const& [fate, positions] : more) {
    fates[fate] += positions;
    if (fate != repeated) recent_fates[fate] += static_cast<double>(positions);
  }
}

double status::match_rate() const {
  auto const matched = recent_fates.find(eta::outcome_names[0]);
  return (matched != recent_fates.end() ? matched->second : 0) /
         std::ranges::fold_left(recent_fates | std::views::values, 0.0, std::plus{});
}

json status::health() const {
  auto all = problems;
  if (match_rate() < 0.5) {
    auto const cause = std::ranges::max_element(
        recent_fates, {}, [](auto const& one) { return one.first == eta::outcome_names[0] ? 0 : one.second; });
    all.push_back(std::format("most recent positions are not matched; the commonest cause: {}", cause->first));
  }
  json horizons = json::array();
  for (auto const& [minutes, tally] : std::views::zip(eta::rolling_accuracy::horizon_minutes, accuracy.tallies)) {
    horizons.push_back({{"minutes_ahead", minutes},
                        {"forecasts", std::lround(tally.covered.weight)},
                        {"mean_error_seconds", tally.error_seconds.value()},
                        {"within_interval", tally.covered.value()}});
  }
  return {{"status", all.empty()    ? "ok"
                     : vehicles > 0 ? "degraded"
                                    : "down"},
          {"problems", all},
          {"time", now},
          {"source", source},
          {"method", method},
          {"feed_age_seconds", newest_position != 0 ? json(now - newest_position) : json()},
          {"vehicles", vehicles},
          {"match_rate", match_rate()},
          {"positions", fates},
          {"accuracy", horizons}};
}

std::string status::metrics() const {
  std::string text;
  std::string_view name;
  auto const begin = [&](std::string_view metric, std::string_view help) {
    name = metric;
    text += std::format("# HELP tripcast_{0} {1}\n# TYPE tripcast_{0} {2}\n", name, help,
                        name.ends_with("_total") ? "counter" : "gauge");
  };
  auto const add = [&](auto value, std::string const& label = "") {
    if (!std::isnan(value))
      text += std::format("tripcast_{}{} {}\n", name, label.empty() ? "" : "{" + label + "}", value);
  };
  begin("feed_age_seconds", "Age of the newest position.");
  if (newest_position != 0) add(now - newest_position);
  begin("match_rate", "Share of recent positions that were matched to a trip."), add(match_rate());
  begin("vehicles", "Vehicles that are being forecast."), add(vehicles);
  begin("forecasts", "Stops ahead that have a forecast."), add(forecasts);
  begin("problems", "Problems that /health lists."), add(health()["problems"].size());
  begin("refresh_seconds", "Time from taking the last positions to serving their forecasts."), add(refresh_seconds);
  begin("refreshes_total", "Times that the forecasts were refreshed."), add(refreshes);
  begin("positions_total", "Positions, by what became of them.");
  for (auto const& [fate, positions] : fates) add(positions, std::format(R"(fate="{}")", fate));
  auto const by_horizon = [&](running_mean eta::rolling_accuracy::tally::* figure) {
    for (auto const& [minutes, tally] : std::views::zip(eta::rolling_accuracy::horizon_minutes, accuracy.tallies))
      add((tally.*figure).value(), std::format(R"(horizon_minutes="{}")", minutes));
  };
  begin("error_seconds", "Mean absolute error over about the last hour."),
      by_horizon(&eta::rolling_accuracy::tally::error_seconds);
  begin("interval_coverage", "Share of arrivals within their 80% interval."),
      by_horizon(&eta::rolling_accuracy::tally::covered);
  return text;
}

}  // namespace tripcast::commands::serve
