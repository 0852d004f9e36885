#pragma once

#include <filesystem>
#include <string_view>

namespace tripcast::io {

// Adds whole lines to a text file, which gets `header` first if it is new. A line that a crash or a full disk cut
// short is taken off.
void append_lines(std::filesystem::path const& path, std::string_view header, std::string_view lines);

}  // namespace tripcast::io
