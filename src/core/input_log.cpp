#include "core/input_log.h"

#include <format>

#include "core/error.h"
#include "core/text.h"

namespace tripcast {

void input_log::drop(std::string const& cause, std::size_t count, std::string const& example) {
  if (count == 0) return;
  auto& tally = dropped[cause];
  tally.rows += count;
  if (tally.example.empty()) tally.example = example;
}

std::size_t input_log::dropped_rows() const {
  std::size_t total = 0;
  for (auto const& [cause, tally] : dropped) total += tally.rows;
  return total;
}

std::string input_log::describe_dropped() const {
  std::vector<std::string> causes;
  causes.reserve(dropped.size());
  for (auto const& [cause, tally] : dropped) {
    auto const example = tally.example.empty() ? "" : " (first: " + tally.example + ")";
    causes.push_back(std::format("{}: {}{}", cause, readable(static_cast<double>(tally.rows)), example));
  }
  return std::format("dropped {} of {}; {}", readable(static_cast<double>(dropped_rows())), counted(rows, "row"),
                     join(causes, "; "));
}

void input_log::require_rows() const {
  if (rows == 0) throw input_error(file, "the table has no rows", "Check that this is the right file.");
  if (dropped_rows() >= rows) {
    throw input_error(file, "no row can be used: " + describe_dropped(), "Check the file against these causes.");
  }
}

}  // namespace tripcast
