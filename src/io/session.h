#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "core/run_context.h"

namespace tripcast::io {

class database;

// What the user said about the input tables. It holds for every table of a command.
struct read_options {
  std::map<std::string, std::vector<std::string>> columns;  // role to headers, or to numbers from 1
  std::string sheet, date_format, timezone;
  std::vector<std::string> omx_names;  // of the matrix or lookup to take where a file has several
  char decimal_mark = 0;               // found from the cells if 0
};

// What the readers and writers of one command share.
class session {
 public:
  session(read_options given, run_context& job);
  ~session();

  read_options const options;
  run_context& context;

  // Started on first use.
  database const& engine();

  void note_used(std::string const& role, std::string const& header) { used_.emplace(role, header); }
  // Throws if a --column named no column of any table, since some other column may have been read in its place.
  void require_columns_used() const;

 private:
  std::unique_ptr<database> engine_;
  std::set<std::pair<std::string, std::string>> used_;
};

}  // namespace tripcast::io
