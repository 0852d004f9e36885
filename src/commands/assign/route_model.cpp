// How a choice model sees the routes of a network.

#include <algorithm>
#include <format>

#include "choice/model.h"
#include "commands/assign/inputs.h"
#include "core/text.h"

namespace tripcast::commands {
namespace {

struct attribute_source {
  double assign::route_facts::* fact = nullptr;  // else the attribute is the same on all routes
  double factor = 1;
};

std::vector<attribute_source> sources_of(choice::model const& fitted, run_context& context) {
  std::vector<attribute_source> sources;
  std::vector<std::string> unused;
  for (auto const& name : fitted.terms.attributes) {
    auto const key = header_key(name);
    attribute_source source;
    switch (choice::quantity_named(name)) {
      case choice::quantity::time:
        source = {&assign::route_facts::minutes, key.contains("hour") ? 1 / 60.0 : key.contains("sec") ? 60 : 1};
        break;
      case choice::quantity::congestion: source = {&assign::route_facts::congestion}; break;
      case choice::quantity::cost: source = {&assign::route_facts::toll}; break;
      case choice::quantity::distance: source = {&assign::route_facts::length}; break;
      case choice::quantity::other: break;
    }
    if (std::ranges::contains(sources, source.fact, &attribute_source::fact)) source = {};
    if (sources.emplace_back(source).fact == nullptr) unused.push_back(name);
  }
  if (!std::ranges::contains(sources, &assign::route_facts::minutes, &attribute_source::fact))
    throw call_error("the choice model has no travel time among " + listed(fitted.terms.attributes),
                     "Fit it with an attribute whose name has `time` in it.");
  if (!unused.empty())
    context.warn("the network says nothing of " + listed(unused) + ", so all routes have the survey's mean");
  return sources;
}

}  // namespace

std::vector<assign::travel_class> classes_by_model(scenario const& own, call const& job) {
  opened_model<choice::model> const opened(job, "choice", "choice");
  std::shared_ptr<choice::model const> const fitted(opened.held, &opened.fitted);
  if (!fitted->terms.context.empty())
    throw call_error("a matrix has none of the choice model's --context",
                     "Fit it with --segment instead, and give each demand its --mode.");
  auto const sources = sources_of(*fitted, job.context);
  std::vector const names(std::from_range, fitted->segments | std::views::transform(&choice::model::segment::name));
  std::vector<assign::travel_class> classes;
  for (auto const& kind : own.classes) {
    std::size_t const segment =
        names.size() == 1 ? 0 : std::ranges::find(names, lower_case(kind.name), lower_case) - names.begin();
    if (segment == names.size())
      throw call_error("the choice model has no segment " + in_quotes(kind.name),
                       "Give each demand a --mode from " + listed(names) + ".");
    auto const utilities = [fitted, sources, segment](std::span<assign::route_facts const> routes,
                                                      std::span<std::size_t const> starts) {
      // Routes have no names, so no constant applies; but the textbook has a system for each place in the order.
      choice::survey cases{
          .terms = fitted->terms, .starts{std::from_range, starts}, .alternative = std::vector(routes.size(), no_id)};
      for (std::size_t one = 0; one < cases.cases() && fitted->method_name == "textbook"; ++one)
        std::ranges::iota(cases.of_case(cases.alternative, one), 0);
      for (auto const& route : routes) {
        for (auto const& [source, mean] : std::views::zip(sources, fitted->means))
          cases.x.push_back(source.fact != nullptr ? source.factor * route.*source.fact : mean);
      }
      return fitted->segments[segment].fitted->utilities(cases);
    };
    classes.emplace_back(kind.demand.routable, utilities);
  }
  return classes;
}

}  // namespace tripcast::commands
