#include "od/estimator.h"

#include <algorithm>
#include <cmath>

#include "core/text.h"

namespace tripcast::od {

std::vector<method> const& methods() {
  static auto const all = [] {
    auto list = study_methods();
    list.insert(list.begin(), {auto_method(), gravity_method()});
    return list;
  }();
  return all;
}

method const& method_named(std::string_view name) {
  auto const found = std::ranges::find(methods(), name, &method::name);
  if (found == methods().end())
    throw input_error("model", "there is no method " + in_quotes(name), "Upgrade tripcast.");
  return *found;
}

std::unique_ptr<estimator> fit(method const& chosen, fit_task const& task) {
  if (std::ranges::none_of(task.truth.trips, [](float trips) { return trips > 0; })) {
    throw input_error("survey", "no known cell has any trips", "Check the matrix against --unknown and --within.");
  }
  return chosen.fit(task);
}

values estimate_trips(estimator const& fitted, city_data const& city, run_context const& context) {
  auto trips = fitted.estimate(city, context);
  expect(std::ranges::all_of(trips, [](float value) { return std::isfinite(value); }), "a finite estimate");
  for (auto& value : trips) value = std::max(value, 0.0F);
  return trips;
}

}  // namespace tripcast::od
