#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

namespace tripcast {

// What became of one input's rows.
struct input_log {
  struct rejection {
    std::size_t rows = 0;
    std::string example;  // the first such row, where showing it gives nobody away
  };

  std::string file;
  std::size_t rows = 0;
  std::map<std::string, rejection> dropped;  // by cause
  std::vector<std::string> notes;            // how the file was understood

  void drop(std::string const& cause, std::size_t count = 1, std::string const& example = "");
  std::size_t dropped_rows() const;
  std::string describe_dropped() const;
  // Throws if nothing is left.
  void require_rows() const;
};

}  // namespace tripcast
