#pragma once

#include "commands/command.h"

namespace tripcast::commands {

// One run of a command. An input whose value is a key of `held` is taken from there, and an output whose value is such
// a name, as "<out>" is, is kept here instead of written.
class execution {
 public:
  // Checks the options, runs the command and writes its outputs, all or none.
  execution(command const& chosen, option_values given, run_context& context, io::held_inputs held = {});

  json summary;
  std::map<std::string, std::shared_ptr<std::vector<table> const>> tables;  // by option
  std::optional<model_file> model;

  // For a command that was given --report. It is drawn when it is first asked for.
  std::string const& report();

 private:
  void keep_product(result& made);

  command const& chosen_;
  arguments args_;
  io::session files_;
  std::function<void(report::page&)> draw_;
  std::string report_;
};

// What each input's rows came to.
json describe_inputs(std::span<input_log const> inputs);

}  // namespace tripcast::commands
