#include "core/private_folder.h"

#include <unistd.h>

#include <array>
#include <cstdlib>
#include <format>

#include "core/error.h"

namespace tripcast {
namespace {

namespace fs = std::filesystem;

// An empty one may be so new that its maker has yet to lock it.
void remove_abandoned(fs::path const& parent, std::string const& prefix) {
  std::error_code ignored;
  for (auto const& entry : fs::directory_iterator(parent, ignored)) {
    if (!entry.path().filename().string().starts_with(prefix) || entry.is_symlink(ignored)) continue;
    bool const is_new = fs::is_empty(entry, ignored) && fs::last_write_time(entry, ignored) + std::chrono::minutes(1) >
                                                            fs::file_time_type::clock::now();
    if (is_new) continue;
    if (folder_lock const lock(entry, folder_lock::if_taken::give_up); lock.is_held()) fs::remove_all(entry, ignored);
  }
}

}  // namespace

private_folder::private_folder(fs::path const& parent, std::string const& prefix, std::string const& subject) {
  // On a shared disk, another machine's locks may not show.
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  auto const own_prefix =
      std::format("{}{:08x}-", prefix,
                  static_cast<std::uint32_t>(std::hash<std::string>{}(std::format("{} {}", host.data(), getuid()))));
  auto name = (parent / (own_prefix + "XXXXXX")).string();
  if (mkdtemp(name.data()) == nullptr) throw file_error(subject, "be written");
  path_ = name;
  if (lock_.emplace(path_, folder_lock::if_taken::wait).is_held()) remove_abandoned(parent, own_prefix);
}

private_folder::~private_folder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace tripcast
