#pragma once

// Ways to declare an option, and the options that several commands share.

#include "commands/command.h"
#include "core/calendar.h"

namespace tripcast::commands {

// A required input that is given by position.
option input(std::string name, std::string help);
option path_option(std::string name, std::string help);
// Where to write a further table, besides --out.
option table_option(std::string name, std::string const& what);
option text_option(std::string name, std::string value_name, std::string help);
option number_option(std::string name, std::string help, std::string default_value, double least, double most);
option whole_option(std::string name, std::string help, std::string default_value, double least, double most);
// The first choice is the default.
option choice_option(std::string name, std::string help, std::vector<std::string> choices);
// For `evaluate`: any of the methods, and all by default.
option methods_option(std::vector<std::string> names);
option flag_option(std::string name, std::string help);

option out_option(std::string const& what, std::vector<std::string> const& extensions = {});

std::vector<option> operator+(std::vector<option> first, std::vector<option> const& second);

// --report and --title
std::vector<option> report_options();

// --holidays and --weekend
std::vector<option> calendar_options();
calendar calendar_of(call const& job);
// The model's calendar, but for what the options give anew.
calendar calendar_of(call const& job, model_file const& model);
void save_calendar(calendar const& days, model_file& model);

// How to read tables, and what the job may use.
std::vector<option> general_options();
io::read_options read_options_of(arguments const& args);
void apply_general_options(arguments const& args, run_context& context);

// device, card or vehicle_id: whose rows belong together, when a job is split into parts.
io::role traveller_role(std::string const& name, id_pool* pool);

// From the words of --slot, such as 15m or 1h.
int slot_seconds_of(std::string const& words);
// On the local clock.
std::optional<epoch_seconds> time_of(arguments const& args, std::string const& name);
std::optional<epoch_day> date_of(arguments const& args, std::string const& name);

}  // namespace tripcast::commands
