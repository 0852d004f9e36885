#include "core/error.h"

#include <cerrno>
#include <filesystem>
#include <system_error>

namespace tripcast {

error::error(fault kind, std::string const& place, std::string const& cause, std::string const& remedy)
    : std::runtime_error((place.empty() ? "" : place + ": ") + cause + "." + (remedy.empty() ? "" : " " + remedy)),
      kind_(kind) {}

error input_error(std::string const& place, std::string const& cause, std::string const& remedy) {
  return {fault::unusable_input, place, cause, remedy};
}

error call_error(std::string const& cause, std::string const& remedy) { return {fault::wrong_call, "", cause, remedy}; }

error file_error(std::string const& path, std::string const& action) {
  int const code = errno;
  bool const is_full = code == ENOSPC || code == EDQUOT || code == EFBIG;
  return input_error(path, "cannot " + action + " (" + std::generic_category().message(code) + ")",
                     is_full ? "Free some disk space." : "Check the path and its permissions.");
}

error as_error(std::exception const& failure) {
  if (auto const* const own = dynamic_cast<error const*>(&failure)) return *own;
  if (auto const* const file = dynamic_cast<std::filesystem::filesystem_error const*>(&failure))
    return input_error(file->path1().string(), file->code().message(), "Check the path and its permissions.");
  if (dynamic_cast<std::bad_alloc const*>(&failure) != nullptr)
    return input_error("", "out of memory", "Give the job fewer zones or rows, or a smaller --memory.");
  return {fault::bug, "internal error", failure.what(), "Please report this."};
}

void expect(bool holds, char const* assumption) {
  if (!holds) throw error(fault::bug, "internal error", std::string("expected ") + assumption, "Please report this.");
}

}  // namespace tripcast
