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
