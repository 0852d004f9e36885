#pragma once

#include <array>
#include <string>
#include <vector>

#include "core/day_facts.h"
#include "core/model_file.h"

namespace tripcast::counts {

// Weather and events as a model takes them.
struct day_inputs {
  static constexpr float most_spreads = 3;

  struct quantity {
    std::string name;
    std::array<float, 12> usual;  // by month
    float spread;

    // From the month's usual, in spreads.
    float departure(epoch_day day, double value) const;
  };
  std::vector<quantity> weather;
  std::vector<std::string> events;

  static day_inputs learn(day_facts const& facts, epoch_day first, epoch_day end);
  static day_inputs load(model_file const& file);
  void save(model_file& file) const;

  // Each quantity's departure, capped; 0 where it is not known. Then 1 or 0 for each event.
  std::vector<float> on(epoch_day day, day_facts const& facts) const;
  // The quantities that are capped on over a fifth of these days, which suggests other units.
  std::vector<std::string> often_capped(day_facts const& facts, epoch_day first, epoch_day end) const;
  std::size_t size() const { return weather.size() + events.size(); }
};

}  // namespace tripcast::counts
