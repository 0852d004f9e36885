#include "io/format_library.h"

#include <dlfcn.h>

namespace tripcast::io {

format_library const& formats() {
  static auto const* const loaded = [] {
    Dl_info own{};
    dladdr("any text of this library", &own);
    auto* const library =
        dlopen((std::filesystem::path(own.dli_fname).parent_path() / "libtripcast_formats.so").c_str(), RTLD_LAZY);
    auto const* const found = library != nullptr ? dlsym(library, "tripcast_formats") : nullptr;
    if (found == nullptr) throw error(fault::bug, "", dlerror(), "Build or install tripcast again.");
    return static_cast<format_library const*>(found);
  }();
  return *loaded;
}

}  // namespace tripcast::io
