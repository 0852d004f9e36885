#pragma once

#include <map>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "core/model_file.h"
#include "core/run_context.h"

namespace tripcast::io {

class arrow_table;
class database;

// Inputs that are in memory, by names such as <counts>: a table, a model, or zones as GeoJSON.
using held_input = std::variant<std::shared_ptr<arrow_table const>, std::shared_ptr<held_model const>, std::string>;
using held_inputs = std::map<std::string, held_input>;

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
  session(read_options given, run_context& job, held_inputs in_memory = {});
  ~session();

  read_options const options;
  run_context& context;

  // Null if the input is a file, or something else.
  template <typename Held>
  Held const* held(std::string const& name) const {
    auto const found = held_.find(name);
    return found != held_.end() ? std::get_if<Held>(&found->second) : nullptr;
  }
  std::shared_ptr<held_model const> model(std::string const& name, std::string const& kind) const;

  // Started on first use.
  database const& engine();

  void note_used(std::string const& role, std::string const& header) { used_.emplace(role, header); }
  // For the suggestion, should a --column turn out to be misspelt.
  void note_sought(std::string const& role, std::span<std::string const> header);
  // Throws if a --column named no column of any table, since some other column may have been read in its place.
  void require_columns_used() const;

 private:
  held_inputs held_;
  std::unique_ptr<database> engine_;
  std::set<std::pair<std::string, std::string>> used_;
  std::map<std::string, std::set<std::string>> headers_by_role_;
};

}  // namespace tripcast::io
