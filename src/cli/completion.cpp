#include "cli/completion.h"

#include <algorithm>
#include <set>

#include "commands/command.h"

namespace tripcast::cli {

std::string completions(std::span<std::string const> words) {
  std::set<std::string> fitting;
  for (auto const& one : commands::all_commands()) {
    if (words.size() == 1) fitting.insert(one.tool);
    if (words.size() < 2 || words[0] != one.tool) continue;
    if (words.size() == 2 && !one.verb.empty()) fitting.insert(one.verb);
    if (!one.verb.empty() && (words.size() == 2 || words[1] != one.verb)) continue;
    for (auto const& declared : one.options) {
      if (words[words.size() - 2] == "--" + declared.name) fitting.insert_range(declared.choices);
      if (words.back().starts_with('-') && !declared.is_positional) fitting.insert("--" + declared.name);
    }
  }
  std::string lines;
  for (auto const& word : fitting) lines += word.starts_with(words.back()) ? word + "\n" : "";
  return lines;
}

std::string completion_script(std::string const& shell) {
  if (shell == "bash") {
    return R"sh(_tripcast() { mapfile -t COMPREPLY < <("$1" --complete "${COMP_WORDS[@]:1:COMP_CWORD}"); }
complete -o default -F _tripcast tripcast
)sh";
  }
  if (shell != "zsh") throw call_error("--completion knows bash and zsh", "Name one of them.");
  return R"sh(#compdef tripcast
_tripcast() {
  local -a found=(${(f)"$($words[1] --complete "${(@)words[2,CURRENT]}")"})
  if (( $#found )); then compadd -a found; else _files; fi
}
if [[ $funcstack[1] == _tripcast ]]; then _tripcast; else compdef _tripcast tripcast; fi
)sh";
}

}  // namespace tripcast::cli
