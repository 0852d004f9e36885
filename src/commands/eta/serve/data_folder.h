#pragma once

#include <optional>

#include "core/folder_lock.h"
#include "eta/live/tracker.h"

namespace tripcast::commands::serve {

// The folder of --data: a file of arrivals for each service day, and the state that a restart goes on from.
class data_folder {
 public:
  // Creates it if need be, and keeps other servers out.
  explicit data_folder(std::filesystem::path path);

  void append(std::span<eta::observed_call const> calls, geo::timetable const& feed) const;
  void save(model_file const& state) const;
  // Nothing if there is none, or if it is damaged, which is told.
  std::optional<model_file> saved_state(run_context& context) const;

  static constexpr char const* state_kind = "eta serve";

 private:
  std::filesystem::path path_;
  folder_lock lock_;
};

}  // namespace tripcast::commands::serve
