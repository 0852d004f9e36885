#pragma once

#include <gmock/gmock.h>

#include <fstream>
#include <sstream>

#include "cli/cli.h"
#include "core/files.h"
#include "core/json.h"
#include "core/text.h"
#include "io/number_text.h"
#include "io/table_writer.h"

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

  void write_table(std::filesystem::path const& path, table_stream rows) {
    io::session files({}, context);
    io::write_table(rows, path, files);
  }

  // A GTFS feed in the folder `feed`, whose service S runs every day.
  static void write_feed(std::string const& stops, std::string const& trips, std::string const& stop_times) {
    std::filesystem::create_directory("feed");
    write_text("feed/agency.txt", "agency_name,agency_timezone\nTest,Europe/Berlin\n");
    write_text("feed/calendar.txt",
               "service_id,monday,tuesday,wednesday,thursday,friday,saturday,sunday,start_date,end_date\nS,1,1,1,1,1,1,"
               "1,20240101,20251231\n");
    write_text("feed/stops.txt", stops);
    write_text("feed/trips.txt", trips);
    write_text("feed/stop_times.txt", stop_times);
  }

  // A CSV file with no quotes, as objects. Cells that are numbers become numbers, and blank ones null.
  static json rows_of(std::filesystem::path const& path) {
    auto const lines = split(trimmed(read(path)), '\n'), header = split(lines[0], ',');
    json rows = json::array();
    for (auto const& line : std::span(lines).subspan(1)) {
      auto const cells = split(line, ',');
      auto& row = rows.emplace_back();
      for (std::size_t i = 0; i < header.size(); ++i) {
        auto const number = io::parse_number(cells.at(i), '.');
        row[header[i]] = number ? json(*number) : cells[i].empty() ? json() : json(cells[i]);
      }
    }
    return rows;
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
