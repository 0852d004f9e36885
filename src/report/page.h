#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/input_log.h"
#include "core/json.h"

namespace tripcast::report {

// One self-contained page. Blocks are data, which assets/*.js draws; no text of the user's is ever markup.
struct page {
  std::string title;
  std::string finding;  // the result in a sentence
  std::string label;    // what the data is, such as "Simulated city"
  json blocks = json::array();

  // `block` comes from charts.h or maps.h.
  void add(std::string const& heading, std::string const& caption, json block);
};

// A table of the rows read and dropped. It gives no example row, which might identify someone.
void add_inputs(page& report, std::span<input_log const> inputs, std::span<std::string const> warnings);

std::string to_html(page const& report);

}  // namespace tripcast::report
