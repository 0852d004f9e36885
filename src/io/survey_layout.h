#pragma once

#include "io/roles.h"

namespace tripcast::io {

// Which columns of a choice survey hold what. A long table has one slot, and names the alternative in a column;
// a wide one has a slot for each alternative.
struct survey_layout {
  using column = std::optional<std::size_t>;
  struct slot {
    std::string alternative;
    std::vector<column> attributes;
    column available, chosen, score;
  };

  text_row header;
  std::size_t first_row = 0;
  column case_id, person, weight, alternative;
  column choice;  // of a wide table: the chosen alternative's name, or its number from 1
  std::vector<std::size_t> others;
  std::vector<slot> slots;
};

// In a wide table an attribute is the part that its headers share, as `tt` is in tt1 and tt2, or in CAR_TT and BUS_TT.
survey_layout find_survey_layout(raw_table const& table, std::span<std::string const> attributes,
                                 std::span<std::string const> others, session& reading);

// A word's place from 1 on the user's scale, or else on one of the usual five-point scales.
std::optional<double> scale_value(std::string_view word, std::span<std::string const> own_scale);

}  // namespace tripcast::io
