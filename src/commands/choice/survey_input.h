#pragma once

#include "choice/model.h"
#include "commands/options.h"

namespace tripcast::commands {

command choice_fit();
command choice_predict();
command choice_what_if();
command choice_evaluate();

// CHOICES, and the options that say how to read and model it.
std::vector<option> choice_options();
// --textbook and its settings.
std::vector<option> textbook_options();
choice::fit_settings settings_of(arguments const& args, std::string const& method, bool is_textbook);

struct loaded_choices {
  choice::survey cases;
  std::vector<std::string> segments, alternatives;  // the second goes on past those of the terms
  id_pool case_ids;
  std::vector<id_index> case_id;                              // by case
  std::vector<std::pair<std::size_t, id_index>> unavailable;  // case and alternative, in order
};

// For a fit.
std::shared_ptr<loaded_choices const> read_choices(call const& job);
// In a model's terms, without the responses.
std::shared_ptr<loaded_choices const> read_choices(choice::model const& fitted, call const& job);

}  // namespace tripcast::commands
