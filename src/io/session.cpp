#include "io/session.h"

#include "core/error.h"
#include "io/database.h"

namespace tripcast::io {

session::session(read_options given, run_context& job) : options(std::move(given)), context(job) {}
session::~session() = default;

database const& session::engine() {
  if (!engine_) engine_ = std::make_unique<database>(context);
  return *engine_;
}

void session::require_columns_used() const {
  for (auto const& [role, headers] : options.columns) {
    for (auto const& header : headers) {
      if (used_.contains({role, header})) continue;
      throw call_error(std::string("--column ").append(role).append("=").append(header) + " fits no input table",
                       "Check the spelling of the role and of the header.");
    }
  }
}

}  // namespace tripcast::io
