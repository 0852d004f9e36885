#pragma once

#include <gmock/gmock.h>

#include <fstream>
#include <sstream>

#include "cli/cli.h"
#include "core/files.h"
#include "core/json.h"
#include "core/text.h"

namespace tripcast {

// A test that works in a folder of its own, through the command line.
class workspace : public testing::Test {
 protected:
  workspace() {
    auto const folder = context.temporary_path();
    std::filesystem::create_directory(folder);
    std::filesystem::current_path(folder);
  }
  ~workspace() override { std::filesystem::current_path(before_); }

  static std::string read(std::filesystem::path const& path) {
    return (std::stringstream() << std::ifstream(path).rdbuf()).str();
  }

  int status_of(std::string const& line) {
    run_context job;
    job.stop_requested = &stop;
    std::ostringstream out, err;
    int const status = cli::run(split(line, ' '), job, out, err);
    printed = out.str();
    said = err.str();
    return status;
  }

  json run(std::string const& line) {
    EXPECT_EQ(status_of(line + " --json"), 0) << line << "\n" << said;
    return json::parse(printed);
  }

  void expect_refusal(std::string const& line, int status, std::string const& words) {
    EXPECT_EQ(status_of(line), status) << line << "\n" << said;
    EXPECT_THAT(said, testing::HasSubstr(words)) << line;
  }

  run_context context;
  std::atomic<bool> stop = false;
  std::string printed, said;

 private:
  std::filesystem::path before_ = std::filesystem::current_path();
};

}  // namespace tripcast
