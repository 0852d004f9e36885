#pragma once

#include <span>
#include <string>

namespace tripcast::cli {

// What may stand in place of the last word, one to a line. Nothing where a file's name may.
std::string completions(std::span<std::string const> words);

// The script that makes bash or zsh ask for those.
std::string completion_script(std::string const& shell);

}  // namespace tripcast::cli
