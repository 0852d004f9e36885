#include "commands/declarations.h"

#include <utility>

#include "commands/command.h"

namespace tripcast::commands {

json declarations() {
  constexpr std::array types{"text", "input", "table", "number", "whole", "choice", "flag"};
  json all = json::array();
  for (auto const& one : all_commands()) {
    json options = json::array();
    for (auto const& own : one.options) {
      options.push_back({{"name", own.name},
                         {"type", types.at(std::to_underlying(own.type))},
                         {"help", own.help},
                         {"default", own.default_value},
                         {"choices", own.choices},
                         {"positional", own.is_positional},
                         {"required", own.is_required},
                         {"repeated", own.is_repeated}});
    }
    all.push_back(
        {{"tool", one.tool}, {"verb", one.verb}, {"brief", one.brief}, {"details", one.details}, {"options", options}});
  }
  return all;
}

}  // namespace tripcast::commands
