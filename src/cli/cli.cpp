#include "cli/cli.h"

#include <CLI/CLI.hpp>
#include <ostream>

#include "cli/completion.h"
#include "cli/help.h"
#include "cli/summary.h"
#include "commands/declarations.h"
#include "core/text.h"

namespace tripcast::cli {
namespace {

using commands::command;

// An option of the tool's other commands is no slip of the finger, so its nearest spelling would mislead.
std::string remedy_for_option(command const& chosen, std::string const& name, std::span<std::string const> names) {
  std::vector<std::string> owners;
  for (auto const& one : commands::all_commands()) {
    auto const is_meant = [&](auto const& declared) { return !declared.is_positional && "--" + declared.name == name; };
    if (one.tool == chosen.tool && std::ranges::any_of(one.options, is_meant)) owners.push_back("`" + one.name() + "`");
  }
  return owners.empty() ? std::string(trimmed(suggestion(name, names))) : "It belongs to " + listed(owners) + ".";
}

std::string remedy_for_extra_word(command const& chosen) {
  std::vector<std::string> paths;
  for (auto const& declared : chosen.options) {
    if (!declared.is_positional && declared.type == commands::value_type::input_path)
      paths.push_back("--" + declared.name);
  }
  return "An option takes one value; repeat it to give more." +
         (paths.empty() ? "" : " Further files go with " + listed(paths) + ".");
}

std::string usual_verb(std::string const& word) {
  for (auto const& [typed, meant] : {std::pair{"forecast", "predict"},
                                     {"train", "fit"},
                                     {"estimate", "fit"},
                                     {"test", "evaluate"},
                                     {"validate", "evaluate"},
                                     {"scenario", "what-if"}}) {
    if (word == typed) return meant;
  }
  return word;
}

commands::option_values parse_options(command const& chosen, std::vector<std::string> words) {
  CLI::App parser;
  parser.set_help_flag();
  parser.allow_extras();
  commands::option_values values;
  std::vector<std::string> names;
  for (auto const& declared : chosen.options) {
    auto& slot = values[declared.name];
    if (!declared.is_positional) names.push_back("--" + declared.name);
    if (declared.type == commands::value_type::flag) {
      parser.add_flag_callback(names.back(), [&slot] { slot = {"true"}; });
      continue;
    }
    // Taken as they come: CLI11 would split a value in brackets, which a glob may be.
    auto const keep = [&slot](CLI::results_t const& found) { return slot = found, true; };
    auto* const added = parser.add_option(declared.is_positional ? declared.name + "_input" : names.back(), keep);
    if (!declared.is_positional || declared.is_repeated) added->take_all();
    if (declared.is_positional && declared.is_repeated) added->expected(1, -1)->allow_extra_args();
  }
  std::ranges::reverse(words);
  try {
    parser.parse(words);
  } catch (CLI::ParseError const& failure) {
    throw call_error(failure.what(), "");
  }
  auto extras = parser.remaining();
  std::erase(extras, "--");
  for (auto const& word : extras) {
    auto const name = word.substr(0, word.find('='));
    if (word.starts_with('-'))
      throw call_error("there is no option " + in_quotes(name), remedy_for_option(chosen, name, names));
  }
  if (!extras.empty()) throw call_error(in_quotes(extras[0]) + " is one word too many", remedy_for_extra_word(chosen));
  return values;
}

// The command that the first words name, or null if they ask only for a list of commands.
command const* find_command(std::vector<std::string> const& words) {
  std::vector<std::string> tools, verbs;
  for (auto const& one : commands::all_commands()) {
    if (tools.empty() || tools.back() != one.tool) tools.push_back(one.tool);
    if (words.empty() || words[0] != one.tool) continue;
    if (one.verb.empty() || (words.size() > 1 && words[1] == one.verb)) return &one;
    verbs.push_back(one.verb);
  }
  std::size_t const unknown = verbs.empty() ? 0 : 1;
  if (words.size() <= unknown || words[unknown] == "--help" || words[unknown] == "-h" || words[unknown] == "help")
    return nullptr;
  auto const& known = verbs.empty() ? tools : verbs;
  throw call_error("there is no command " + in_quotes(words[unknown]),
                   "Choose from " + listed(known) + "." + suggestion(usual_verb(words[unknown]), known));
}

int dispatch(std::vector<std::string> const& words, command const*& chosen, run_context& context, std::ostream& out) {
  if (words == std::vector<std::string>{"--version"}) return out << "tripcast " TRIPCAST_VERSION "\n", 0;
  if (words == std::vector<std::string>{"--reference"}) return out << reference_page(), 0;
  if (words == std::vector<std::string>{"--declarations"}) return out << to_text(commands::declarations()), 0;
  if (words.size() > 1 && words[0] == "--complete") return out << completions(std::span(words).subspan(1)), 0;
  if (!words.empty() && words[0] == "--completion") return out << completion_script(words.back()), 0;
  bool const wants_help = std::ranges::any_of(words, [](auto const& word) { return word == "--help" || word == "-h"; });
  chosen = find_command(words);
  if (chosen == nullptr) {
    out << overview(words.empty() ? "" : words[0]);
    return wants_help || (!words.empty() && words.back() == "help") ? 0 : static_cast<int>(fault::wrong_call);
  }
  if (wants_help) return out << help_for(*chosen), 0;
  auto values = parse_options(*chosen, {words.begin() + (chosen->verb.empty() ? 1 : 2), words.end()});
  bool const wants_json = !values["json"].empty();
  auto summary = commands::execute(*chosen, std::move(values), context);
  if (context.on_progress) context.on_progress("", 1);
  if (wants_json) summary.erase("for_json");
  out << (wants_json ? to_text(summary) + "\n" : for_people(summary));
  return 0;
}

}  // namespace

int run(std::vector<std::string> const& words, run_context& context, std::ostream& out, std::ostream& err) {
  auto const say = [&](std::string const& text) {
    if (context.on_progress) context.on_progress("", 1);
    err << "tripcast: " << printable(text) << '\n';
  };
  context.on_warning = [&](std::string const& text) { say("warning: " + text); };
  context.on_notice = say;
  command const* chosen = nullptr;
  try {
    return dispatch(words, chosen, context, out);
  } catch (std::exception const& thrown) {
    auto const failure = as_error(thrown);
    bool const has_help = failure.kind() == fault::wrong_call && chosen != nullptr;
    say(failure.what() + (has_help ? " See `tripcast " + chosen->name() + " --help`." : ""));
    return static_cast<int>(failure.kind());
  }
}

}  // namespace tripcast::cli
