#pragma once

#include "core/day_facts.h"
#include "io/session.h"

namespace tripcast::io {

// A date or a time, and any numeric columns, which are averaged over each day.
void read_weather(std::string const& path, day_facts& facts, session& reading);

// A date and, optionally, a name.
void read_events(std::string const& path, day_facts& facts, session& reading);

}  // namespace tripcast::io
