#include "core/folder_lock.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>

namespace tripcast {

folder_lock::folder_lock(std::filesystem::path const& folder, if_taken then)
    : descriptor_(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
  if (descriptor_ < 0 || flock(descriptor_, then == if_taken::wait ? LOCK_EX : LOCK_EX | LOCK_NB) != 0)
    failure_.assign(errno, std::generic_category());
}

folder_lock::~folder_lock() {
  if (descriptor_ >= 0) close(descriptor_);
}

}  // namespace tripcast
