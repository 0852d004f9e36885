#include <algorithm>

#include "commands/assign/inputs.h"
#include "commands/choice/survey_input.h"
#include "commands/counts/commands.h"
#include "commands/demo.h"
#include "commands/eta/commands.h"
#include "commands/metro/commands.h"
#include "commands/od/commands.h"
#include "commands/options.h"

namespace tripcast::commands {

std::vector<tool> const& tools() {
  static std::vector<tool> const all{{"od", "Estimate how many trips go from each zone to each other, each hour"},
                                     {"counts", "Find a road network's day patterns and forecast every detector"},
                                     {"metro", "Explain how a metro is used and forecast its flows"},
                                     {"eta", "Forecast when each bus will reach each stop"},
                                     {"choice", "Model which route people take"}};
  return all;
}

std::vector<command> const& all_commands() {
  static auto const all = [] {
    std::vector list{od_trips(),
                     od_matrix(),
                     od_fit(),
                     od_predict(),
                     od_evaluate(),
                     od_compare(),
                     od_convert(),
                     counts_tidy(),
                     counts_patterns(),
                     counts_fit(),
                     counts_predict(),
                     counts_evaluate(),
                     metro_chain(),
                     metro_stations(),
                     metro_what_if(),
                     metro_fit(),
                     metro_predict(),
                     metro_evaluate(),
                     eta_arrivals(),
                     eta_fit(),
                     eta_predict(),
                     eta_evaluate(),
                     eta_serve(),
                     choice_fit(),
                     choice_predict(),
                     choice_what_if(),
                     choice_evaluate(),
                     assign_command(),
                     demo()};
    for (auto& one : list) one.options = one.options + general_options();
    return list;
  }();
  return all;
}

command const& command_named(std::string const& name) {
  auto const found = std::ranges::find(all_commands(), name, &command::name);
  expect(found != all_commands().end(), "a command that exists");
  return *found;
}

}  // namespace tripcast::commands
