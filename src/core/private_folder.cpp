#include "core/private_folder.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <format>

#include "core/error.h"

namespace tripcast {
namespace {

namespace fs = std::filesystem;

// The descriptor that holds the lock, or -1.
int lock_folder(fs::path const& folder, int how) {
  int const descriptor = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  if (descriptor < 0 || flock(descriptor, how) == 0) return descriptor;
  close(descriptor);
  return -1;
}

// An empty one may be so new that its maker has yet to lock it.
void remove_abandoned(fs::path const& parent, std::string const& prefix) {
  std::error_code ignored;
  for (auto const& entry : fs::directory_iterator(parent, ignored)) {
    if (!entry.path().filename().string().starts_with(prefix)) continue;
    bool const is_new = fs::is_empty(entry, ignored) && fs::last_write_time(entry, ignored) + std::chrono::minutes(1) >
                                                            fs::file_time_type::clock::now();
    int const lock = is_new ? -1 : lock_folder(entry, LOCK_EX | LOCK_NB);
    if (lock < 0) continue;
    fs::remove_all(entry, ignored);
    close(lock);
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
  lock_ = lock_folder(path_, LOCK_EX);
  if (lock_ >= 0) remove_abandoned(parent, own_prefix);
}

private_folder::~private_folder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
  if (lock_ >= 0) close(lock_);
}

}  // namespace tripcast
