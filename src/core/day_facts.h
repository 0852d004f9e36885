#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "core/calendar.h"

namespace tripcast {

// What is known of days in advance.
struct day_facts {
  calendar days;
  std::map<std::string, std::map<epoch_day, double>> weather;  // by quantity
  std::map<epoch_day, std::set<std::string>> events;
};

}  // namespace tripcast
