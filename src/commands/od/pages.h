#pragma once

// Sections that the od reports share.

#include "commands/command.h"
#include "od/profile.h"
#include "od/sources.h"

namespace tripcast::commands {

struct named_matrix {
  std::string name;
  matrix_rows rows;
};

// Trips by cell as a matrix, with only the cells of `mask` if that is not empty. Both must outlive the result.
matrix_rows masked_rows(od::values const& trips, std::vector<std::uint8_t> const& mask, od::city_data const& city);

// Maps of `mapped`, then charts that compare all of `compared`. Its first two, if it has two, are the truth and
// the main estimate. `sources` may be null.
void add_matrix_sections(report::page& page, named_matrix const& mapped, std::vector<named_matrix> const& compared,
                         geo::zones const& city, od::city_data const* sources, arguments const& args);

std::vector<double> hours_of_day();

}  // namespace tripcast::commands
