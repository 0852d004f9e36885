#include "cli/help.h"

#include <algorithm>
#include <format>

#include "commands/options.h"
#include "core/text.h"

namespace tripcast::cli {
namespace {

using commands::command;
using commands::option;

constexpr std::size_t page_width = 100, name_width = 30;

// Continues a line that is `indent` long already.
std::string wrapped(std::string const& text, std::size_t indent) {
  std::string lines;
  std::size_t length = indent;
  for (auto const& word : split(text, ' ')) {
    if (length > indent) {
      bool const fits = length + 1 + word.size() <= page_width;
      lines += fits ? " " : "\n" + std::string(indent, ' ');
      length = fits ? length + 1 : indent;
    }
    lines += word;
    length += word.size();
  }
  return lines + "\n";
}

std::string entry(std::string const& name, std::string const& text) {
  auto const gap = name.size() + 4 > name_width ? "\n" + std::string(name_width, ' ')
                                                : std::string(name_width - 2 - name.size(), ' ');
  return "  " + name + gap + wrapped(text, name_width);
}

std::string synopsis(option const& one) {
  if (one.is_positional) return one.value_name + (one.is_repeated ? "..." : "");
  return "--" + one.name + (one.value_name.empty() ? "" : " " + one.value_name);
}

std::string explanation(option const& one) {
  return one.help + (one.default_value.empty() ? "" : " (default: " + one.default_value + ")") +
         (one.is_repeated && !one.is_positional ? "; repeatable" : "");
}

std::string usage(command const& chosen) {
  std::string line = "tripcast " + chosen.name();
  for (auto const& one : chosen.options) line += one.is_required ? " " + synopsis(one) : "";
  return line + " [options]";
}

std::string markdown_table(std::vector<option> const& options, bool are_general) {
  std::string text = "| Option | Meaning |\n|---|---|\n";
  for (auto const& one : options) {
    if (one.is_general == are_general)
      text += std::format("| `{}` | {} |\n", join(split(synopsis(one), '|'), "\\|"), explanation(one));
  }
  return text;
}

}  // namespace

std::string overview(std::string const& tool) {
  auto const found = std::ranges::find(commands::tools(), tool, &commands::tool::name);
  bool const is_all = found == commands::tools().end();
  std::string text = (is_all ? "tripcast turns the data that a city collects into transport forecasts" : found->brief) +
                     ".\n\nCommands:\n";
  for (auto const& one : commands::all_commands())
    text += is_all || one.tool == tool ? entry(one.name(), one.brief) : "";
  return text +
         "\n`tripcast COMMAND --help` explains one. To see them all at work, run `tripcast demo`.\n`tripcast "
         "--completion bash` (or zsh) prints a script for the shell's completion.\n";
}

std::string help_for(command const& chosen) {
  std::string own, general;
  for (auto const& one : chosen.options) (one.is_general ? general : own) += entry(synopsis(one), explanation(one));
  return std::format("Usage: {}\n\n{}\n{}\nFor every command:\n{}", usage(chosen),
                     wrapped(chosen.brief + ". " + chosen.details, 0), own, general);
}

std::string reference_page() {
  std::string text =
      "# Commands\n\n`tripcast --reference` writes this page from the commands' declarations.\n\n"
      "Exit status: 0 done, 1 a bug in tripcast, 2 wrong call, 3 unusable input, 130 interrupted. The summary goes to\n"
      "standard output; progress and warnings go to standard error.\n\n## Options of every command\n\n" +
      markdown_table(commands::general_options(), true);
  for (auto const& one : commands::all_commands()) {
    text += std::format("\n## {}\n\n    {}\n\n{}\n{}", one.name(), usage(one),
                        wrapped(one.brief + ". " + one.details, 0), markdown_table(one.options, false));
  }
  return text;
}

}  // namespace tripcast::cli
