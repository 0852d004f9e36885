#pragma once

#include "commands/choice/survey_input.h"

namespace tripcast::commands {

// Observed and modelled shares, a row for each alternative of each segment.
json share_rows(choice::model const& fitted, loaded_choices const& survey, run_context const& context);

// The rules, the sets and the response curves.
void add_model_sections(report::page& page, choice::model const& fitted, loaded_choices const& survey,
                        run_context const& context);

// Without the segment, if the model has none.
json without_empty_segment(json rows);

}  // namespace tripcast::commands
