#include "io/format_library.h"

#include "core/late_library.h"

namespace tripcast::io {

format_library const& formats() {
  static auto const* const loaded = static_cast<format_library const*>(load_late_library("tripcast_formats"));
  return *loaded;
}

}  // namespace tripcast::io
