#include "cli/progress_bar.h"
#include "workspace.h"

namespace tripcast {
namespace {

using command_line = workspace;

TEST_F(command_line, slips_get_a_suggestion) {
  write_text("m.csv", "origin,destination,trips\n1,2,3\n");
  expect_refusal("od fti", 2, "Did you mean 'fit'");
  expect_refusal("od convert m.csv --out o.csv --sqare", 2, "Did you mean '--square'");
  expect_refusal("od convert m.csv", 2, "--out is missing");
  expect_refusal("od convert m.csv --out o.csv --column trips=flw", 2, "fits no input table");
  expect_refusal("od convert m.csv --out m.csv", 2, "is an input");
  expect_refusal("od convert m.csv --out o.csv --column origin=orign", 2, "Did you mean 'origin'");
  expect_refusal("od convert m.csv --out o.csv --column orign=origin", 2, "The roles are");
  expect_refusal("counts forecast", 2, "Did you mean 'predict'");
  expect_refusal("metro predict a b --horizons 4", 2, "belongs to `metro fit`, `metro evaluate`");
  expect_refusal("counts predict a b", 2, "--recent");
  expect_refusal("metro predict m.csv m.model --out o.csv", 3, "a model comes before");
}

TEST_F(command_line, raw_data_is_sent_to_the_command_that_reads_it) {
  write_text("gps.csv", "device,time,lat,lon\nx,2025-03-03 08:00,50,8\n");
  expect_refusal("od matrix gps.csv --out o.csv", 3, "`od trips` comes first");
  write_text("taps.csv", "tap,card,time,stop\n1,x,2025-03-03 08:00,a\n");
  expect_refusal("metro fit taps.csv --out model", 3, "`metro chain --flows` comes first");
  write_text("buses.csv", "timestamp,vehicle_id,trip_id,latitude,longitude\n2025-03-03 08:00,x,t,50,8\n");
  expect_refusal("eta fit buses.csv --timezone UTC --out model", 3, "`eta arrivals` comes first");
}

TEST_F(command_line, an_interrupted_job_leaves_the_earlier_output_and_nothing_else) {
  write_text("m.csv", "origin,destination,trips\n1,2,3\n");
  write_text("o.csv", "earlier");
  stop = true;
  expect_refusal("od convert m.csv --out o.csv", 130, "interrupted");
  EXPECT_EQ(read("o.csv"), "earlier");
  EXPECT_EQ(std::ranges::distance(std::filesystem::directory_iterator(".")), 2);
}

TEST_F(command_line, text_cannot_leave_its_place_in_a_report) {
  write_text("zones.csv", "zone,lat,lon\n</script><b>,50,8\n");
  write_text("m.csv", "origin,destination,trips\n</script><b>,</script><b>,3\n");
  run("od convert m.csv --zones zones.csv --out o.csv --report r.html");
  EXPECT_EQ(read("r.html").find("</script><b>"), std::string::npos);
  EXPECT_NE(read("r.html").find(R"(\u003c/script>\u003cb>)"), std::string::npos);
}

TEST_F(command_line, the_progress_bar_draws_and_wipes_one_line) {
  std::ostringstream terminal;
  cli::progress_bar bar(terminal, {});
  bar("Reading", 0.5);
  bar("", 1);
  EXPECT_EQ(terminal.str(), "\r\x1b[K[############            ]  50% Reading\r\x1b[K");
}

}  // namespace
}  // namespace tripcast
