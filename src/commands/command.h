#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/model_file.h"
#include "io/matrix_file.h"
#include "report/page.h"

namespace tripcast::commands {

enum class value_type { text, input_path, output_table, number, whole_number, choice, flag };

// One input or option of a command. The parser, the help and the reference page all derive from it.
struct option {
  std::string name;  // without dashes
  value_type type = value_type::text;
  std::string value_name, help;
  std::string default_value;
  std::vector<std::string> choices;
  double least = 0, most = 1e15;
  bool is_positional = false, is_required = false, is_repeated = false;
  bool is_general = false;  // every command has it

  option required() const;
  option repeated() const;
};

// The words that were given for each option.
using option_values = std::map<std::string, std::vector<std::string>>;

// A command's options once they are checked, with their defaults.
class arguments {
 public:
  arguments(std::vector<option> const& declared, option_values given);

  bool has(std::string const& name) const { return !all(name).empty(); }
  std::vector<std::string> const& all(std::string const& name) const;
  // Empty if it was not given and has no default.
  std::string text(std::string const& name) const { return has(name) ? all(name).back() : ""; }
  double number(std::string const& name) const;
  int whole_number(std::string const& name) const { return static_cast<int>(number(name)); }

 private:
  option_values values_;
};

struct call {
  arguments const& args;
  io::session& files;
  run_context& context;
};

// The model that an option names, as its tool uses it, with its file. One that is in memory is loaded only once.
template <typename Model>
struct opened_model {
  opened_model(call const& job, std::string const& option_name, std::string const& kind)
      : held(job.files.model(job.args.text(option_name), kind)),
        file(held->file),
        fitted(held->loaded<Model>(
            [](model_file const& own) { return std::make_shared<Model const>(Model::load(own)); })) {}

  std::shared_ptr<held_model const> held;
  model_file const& file;
  Model const& fitted;
};

struct result {
  // What --out gets.
  std::variant<std::monostate, table_stream, io::matrix_output, model_file> product;
  // These two are called after the product is written, and the page only if it was asked for. The summary's
  // "finding" is the result in a sentence, and its "next" says what to do with it. "for_json" lists the keys that
  // people are not shown.
  std::function<json()> summary;
  std::function<void(report::page&)> page;
  // What each option of type output_table gets, if it was given.
  std::map<std::string, std::function<table_stream()>> tables;
};

struct command {
  std::string tool, verb;  // the verb is empty for a tool that has none
  std::string brief, details;
  std::vector<option> options;
  std::vector<std::string> out_extensions;  // that --out may have; any, if empty
  result (*run)(call const&);
  bool writes_own_files = false;  // so --out is not a file for the product

  std::string name() const { return verb.empty() ? tool : tool + " " + verb; }
};

struct tool {
  std::string name, brief;
};

std::vector<tool> const& tools();
std::vector<command> const& all_commands();
command const& command_named(std::string const& name);

// Checks the options, runs the command and writes its outputs, all or none. Returns the summary.
json execute(command const& chosen, option_values given, run_context& context);

}  // namespace tripcast::commands
