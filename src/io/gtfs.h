#pragma once

#include <filesystem>
#include <optional>

#include "geo/timetable.h"
#include "io/session.h"

namespace tripcast::io {

// A zip, with or without a folder inside, or a folder.
geo::timetable read_gtfs(std::filesystem::path const& path, run_context& context);

// H:MM:SS, which may pass 24:00:00.
std::optional<int> parse_service_time(std::string_view text);
std::string service_time_text(int seconds);

}  // namespace tripcast::io
