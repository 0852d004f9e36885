#include "core/late_library.h"

#include <dlfcn.h>

#include <filesystem>

#include "core/error.h"

namespace tripcast {

void const* load_late_library(std::string const& name) {
  Dl_info own{};
  dladdr("any text of this library", &own);
  auto const path = std::filesystem::path(own.dli_fname).replace_filename("lib" + name + ".so");
  auto* const library = dlopen(path.c_str(), RTLD_LAZY);
  auto const* const found = library != nullptr ? dlsym(library, name.c_str()) : nullptr;
  if (found == nullptr) throw error(fault::bug, "", dlerror(), "Build or install tripcast again.");
  return found;
}

}  // namespace tripcast
