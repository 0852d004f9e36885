#include "io/session.h"

#include <format>
#include <ranges>

#include "core/error.h"
#include "core/text.h"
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

void session::note_sought(std::string const& role, std::span<std::string const> header) {
  if (!options.columns.empty()) headers_by_role_[role].insert_range(header);
}

void session::require_columns_used() const {
  for (auto const& [role, headers] : options.columns) {
    for (auto const& header : headers) {
      if (used_.contains({role, header})) continue;
      auto const sought = headers_by_role_.find(role);
      bool const is_role = sought != headers_by_role_.end();
      auto const known = is_role ? std::vector(std::from_range, sought->second)
                                 : std::vector(std::from_range, headers_by_role_ | std::views::keys);
      throw call_error(std::format("--column {}={} fits no input table", role, header),
                       (is_role ? "None has the column " + in_quotes(header) : "The roles are " + listed(known)) + "." +
                           suggestion(is_role ? header : role, known));
    }
  }
}

}  // namespace tripcast::io
