#include "io/session.h"

#include "core/error.h"
#include "io/database.h"

namespace tripcast::io {

session::session(read_options given, run_context& job, held_inputs in_memory)
    : options(std::move(given)), context(job), held_(std::move(in_memory)) {}
session::~session() = default;

database const& session::engine() {
  if (!engine_) engine_ = std::make_unique<database>(context);
  return *engine_;
}

std::shared_ptr<held_model const> session::model(std::string const& name, std::string const& kind) const {
  auto const* const own = held<std::shared_ptr<held_model const>>(name);
  if (own == nullptr) return std::make_shared<held_model const>(read_model(name, kind));
  require_kind((*own)->file, name, kind);
  return *own;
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
