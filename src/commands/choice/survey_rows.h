#pragma once

#include "choice/survey.h"
#include "commands/command.h"

namespace tripcast::commands {

// A survey file as a row for each alternative of each case, in the file's order. What is blank or unreadable is NaN.
struct survey_rows {
  struct row {
    id_index case_id, person, alternative, segment;
    float weight, response;
    bool is_available;
  };

  id_pool case_ids, people, alternatives, segments;
  std::vector<id_pool> levels;  // by context column
  std::vector<row> rows;
  std::vector<double> x, context;
  std::string response;  // "chosen", "score", or empty if there is neither
  std::size_t rows_a_line = 1;
  input_log log;
};

// With `is_new`, it finds which of the context columns are numeric; else it goes by `terms`, and starts its pools
// there.
survey_rows read_survey_rows(choice::survey_terms& terms, bool is_new, call const& job);

}  // namespace tripcast::commands
