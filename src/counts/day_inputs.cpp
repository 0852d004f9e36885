#include "counts/day_inputs.h"

#include <algorithm>
#include <cmath>

#include "core/statistics.h"

namespace tripcast::counts {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(day_inputs::quantity, name, usual, spread)

day_inputs day_inputs::learn(day_facts const& facts, epoch_day first, epoch_day end) {
  constexpr std::size_t most_events = 50;
  day_inputs learnt;
  for (auto const& [name, by_day] : facts.weather) {
    std::ranges::subrange const seen(by_day.lower_bound(first), by_day.lower_bound(end));
    std::vector<double> values, departures;
    for (auto const& [day, value] : seen) values.push_back(value);
    double const least = quantile(values, 0.01), most = quantile(values, 0.99);  // a gauge's glitches stay out
    std::array<running_mean, 12> months;
    for (auto const& [day, value] : seen) months.at(civil(day).month - 1).add(std::clamp(value, least, most));
    quantity one{name};
    for (std::size_t month = 0; month < 12; ++month)
      one.usual.at(month) = static_cast<float>(or_else(months.at(month).value(), median(values)));
    running_mean square;
    for (auto const& [day, value] : seen)
      square.add(std::pow(std::clamp(value, least, most) - one.usual.at(civil(day).month - 1), 2));
    one.spread = static_cast<float>(std::sqrt(square.value()));
    if (one.spread > 0) learnt.weather.push_back(one);
  }
  std::map<std::string, int> days_with;
  for (auto const& [day, names] :
       std::ranges::subrange(facts.events.lower_bound(first), facts.events.lower_bound(end))) {
    for (auto const& name : names) ++days_with[name];
  }
  for (auto const& [name, count] : days_with) learnt.events.push_back(name);
  std::ranges::stable_sort(learnt.events, std::greater{}, [&](auto const& name) { return days_with[name]; });
  learnt.events.resize(std::min(learnt.events.size(), most_events));
  if (!learnt.events.empty()) learnt.events.emplace_back();  // stands for any event, since many names never come again
  return learnt;
}

day_inputs day_inputs::load(model_file const& file) {
  return {nlohmann::json(file.header.at("weather")), file.header.at("events")};
}

void day_inputs::save(model_file& file) const {
  file.header["weather"] = nlohmann::json(weather);
  file.header["events"] = events;
}

float day_inputs::quantity::departure(epoch_day day, double value) const {
  return static_cast<float>(value - usual.at(civil(day).month - 1)) / spread;
}

std::vector<std::string> day_inputs::often_capped(day_facts const& facts, epoch_day first, epoch_day end) const {
  std::vector<std::string> names;
  for (auto const& one : weather) {
    auto const known = facts.weather.find(one.name);
    if (known == facts.weather.end()) continue;
    std::ranges::subrange const days(known->second.lower_bound(first), known->second.lower_bound(end));
    auto const is_capped = [&](auto const& day) {
      return std::abs(one.departure(day.first, day.second)) > most_spreads;
    };
    if (5 * std::ranges::count_if(days, is_capped) > std::ranges::distance(days)) names.push_back(one.name);
  }
  return names;
}

std::vector<float> day_inputs::on(epoch_day day, day_facts const& facts) const {
  std::vector<float> values;
  values.reserve(size());
  for (auto const& one : weather) {
    auto const known = facts.weather.find(one.name);
    bool const is_known = known != facts.weather.end() && known->second.contains(day);
    values.push_back(is_known ? std::clamp(one.departure(day, known->second.at(day)), -most_spreads, most_spreads) : 0);
  }
  auto const today = facts.events.find(day);
  for (auto const& name : events)
    values.push_back(today != facts.events.end() && (name.empty() || today->second.contains(name)) ? 1 : 0);
  return values;
}

}  // namespace tripcast::counts
