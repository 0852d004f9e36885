#pragma once

#include "commands/options.h"
#include "counts/slot_shares.h"
#include "io/counts/count_file.h"

namespace tripcast::commands {

// COUNTS, and how to read them.
std::vector<option> count_file_options();
std::vector<option> count_reading_options();
io::count_reading count_reading_of(arguments const& args);

// The calendar's, --weather and --events.
std::vector<option> day_fact_options();
day_facts day_facts_of(call const& job, calendar days);

option patterns_option();
option faults_option();

// The counts, screened.
struct counted_network {
  id_pool sensors;
  day_facts facts;
  counts::flow_grid flows;  // before screening, if they were asked for
  counts::history past;
  counts::slot_shares slots;
};
counted_network read_network(call const& job, bool keeps_flows = false);

// For a summary: the sensors, days and slots, and the faults by kind.
json describe(counted_network const& network);
table_stream fault_table(counted_network const& network);

// "count an hour", as a rule.
std::string flow_unit(std::size_t periods);

}  // namespace tripcast::commands
