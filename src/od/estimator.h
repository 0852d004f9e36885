#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/model_file.h"
#include "od/sources.h"

namespace tripcast::od {

// A fitted method. It is immutable, so threads may share it.
class estimator {
 public:
  virtual ~estimator() = default;
  // Trips by cell. A method that is not bound to be positive may give less than zero.
  virtual values estimate(city_data const& city, run_context const& context) const = 0;
  virtual void save(model_file& file) const = 0;
};

struct fit_task {
  city_data const& city;
  survey const& truth;
  int restarts;  // of a network
  run_context const& context;
};

struct method {
  std::string name, description;
  std::unique_ptr<estimator> (*fit)(fit_task const&);
  std::unique_ptr<estimator> (*load)(model_file const&);
  bool uses_probes = true;
};

// For a class that is built from a fit_task or from a model_file.
template <typename Estimator>
method method_of(std::string name, std::string description) {
  return {std::move(name), std::move(description),
          [](fit_task const& task) -> std::unique_ptr<estimator> { return std::make_unique<Estimator>(task); },
          [](model_file const& file) -> std::unique_ptr<estimator> { return std::make_unique<Estimator>(file); }};
}

method auto_method();
method gravity_method();
std::vector<method> study_methods();

// All of them, the default first.
std::vector<method> const& methods();
method const& method_named(std::string_view name);

// Checks that there is something to learn from, and fits.
std::unique_ptr<estimator> fit(method const& chosen, fit_task const& task);
// Trips by cell, never negative.
values estimate_trips(estimator const& fitted, city_data const& city, run_context const& context);

}  // namespace tripcast::od
