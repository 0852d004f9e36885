#include "io/time_text.h"
#include "workspace.h"

namespace tripcast {
namespace {

class formats : public workspace {
 protected:
  std::string converted(std::string const& text) {
    write_text("in.csv", text);
    run("od convert in.csv --out out.csv");
    return read("out.csv");
  }
  std::string const clean = "origin,destination,trips\n7,007,1234.5\n007,Köln,2\n";
};

TEST_F(formats, bytes_in_no_encoding_are_refused) {
  write_text("in.csv", "origin" + std::string(40, '\0') + "\xE0" + std::string(40, '\0'));
  expect_refusal("od convert in.csv --out out.csv", 3, "not text");
}

TEST_F(formats, other_digits_are_read_and_spoilt_ids_are_told) {
  EXPECT_EQ(converted("origin,destination,trips\n7,007,۱۲۳۴٫۵\n007,Köln,２\n"), clean);
  EXPECT_EQ(converted("origin,destination,trips\n\"a\nb\",c,1\n"), "origin,destination,trips\n\"a\nb\",c,1\n");
  converted("origin,destination,trips\nMill,mill.,1\n");
  EXPECT_THAT(said, testing::HasSubstr("'Mill' and 'mill.' look alike"));
  write_text("in.csv", "origin,destination,trips\n1.23457E+14,2,1\n");
  expect_refusal("od convert in.csv --out out.csv", 3, "cut short");
}

TEST_F(formats, a_file_as_people_save_it_reads_like_a_clean_one) {
  for (auto const* text :
       {"Survey, 2024\r\n\r\n Origin ;DESTINATION;Trips;Note\r\n007;Köln;2;x\r\n;;;\r\n7;007;1.234,5;\r\n",
        "\uFEFFfrom\tto\tflow\n7.0\t007\t1,234.5\n\n007\t\"Köln\"\t2\nTotal\t\t1236.5\n",
        ",7,007,Köln,Total\n7,0,1234.5,,1234.5\n007,0,0,2,2\nKöln,0,0,0,0\n"}) {
    EXPECT_EQ(converted(text), clean) << text;
  }
}

TEST_F(formats, what_is_ambiguous_or_wrong_is_refused_with_its_cause) {
  for (auto const& [text, words] : {std::pair{"origin;destination;trips\n1;2;1.234\n", "--decimal"},
                                    {"origin,destination,trips\n1,2,5\n2,1,-3\n", "row 3: -3 is not a number of trips"},
                                    {"origin,destination,trps\n1,2,5\n", "Did you mean 'trps'"},
                                    {"origin,destination,trips\n", "no rows"}}) {
    write_text("in.csv", text);
    expect_refusal("od convert in.csv --out out.csv", 3, words);
    EXPECT_FALSE(std::filesystem::exists("out.csv"));
  }
}

TEST_F(formats, ids_of_digits_are_told_apart_by_their_spelling) {
  write_text("a.csv", "origin,destination,trips\n7,0,1\n07,0,2\n7.0,0,4\n 7,00,8\n12345678,0,16\n");
  run("od convert a.csv --out b.csv");
  EXPECT_EQ(read("b.csv"), "origin,destination,trips\n7,0,5\n7,00,8\n07,0,2\n12345678,0,16\n");
}

TEST_F(formats, utf8_is_never_taken_for_a_code_page) {
  std::string const text = "origin,destination,trips\nKöln,Zoo 🦒,1\n";
  EXPECT_EQ(converted(text), text);
}

TEST_F(formats, dropped_rows_are_counted_by_cause) {
  write_text("in.csv", "origin,destination,trips\n1,2,5\n1,3,many\n1,,2\n1,4,1,500\n");
  EXPECT_EQ(run("od convert in.csv --out out.csv")["inputs"][0]["dropped"],
            json::parse(R"({"more fields than the header":1,"no destination":1,"unreadable trips":1})"));
}

TEST_F(formats, a_matrix_survives_every_format) {
  std::string const numbered = "origin,destination,trips\n1,2,0.1\n2,3,1400\n3,1,7\n";
  std::string const hourly = "origin,destination,hour,trips\n007,a,0,1.5\na,007,23,2\n";
  for (auto const& [text, out] : {std::pair{clean, "m.omx"},
                                  {clean, "m.parquet"},
                                  {clean, "m.csv.gz"},
                                  {clean, "m.xlsx"},
                                  {clean, "m.xlsx --square"},
                                  {clean, "m.csv --square"},
                                  {numbered, "m.tntp"},
                                  {numbered, "m.omx"},
                                  {numbered, "m.csv --square"},
                                  {hourly, "m.omx"}}) {
    write_text("in.csv", text);
    run(std::string("od convert in.csv --out ") + out);
    run("od convert " + split(out, ' ')[0] + " --out back.csv");
    EXPECT_EQ(read("back.csv"), text) << out;
  }
}

TEST_F(formats, zones_and_hours_are_added_up) {
  write_text("in.csv", "origin,destination,hour,trips\n1,3,7,1\n2,3,9,2\n2,3,10,4\n");
  write_text("groups.csv", "zone,group\n1,west\n2,west\n3,east\n");
  run("od convert in.csv --aggregate groups.csv --hours 7-9 --out out.csv");
  EXPECT_EQ(read("out.csv"), "origin,destination,trips\nwest,east,3\n");
}

TEST_F(formats, a_formula_stays_text_and_comes_back_the_same) {
  auto const guarded = converted("origin,destination,trips\n=1+1,-1,5\n");
  EXPECT_EQ(guarded, "origin,destination,trips\n'=1+1,-1,5\n");
  EXPECT_EQ(converted(guarded), guarded);
}

TEST_F(formats, times_have_many_spellings) {
  auto const expected = midnight_of(day_from({2024, 3, 31})) + 20 * 3600 + 15 * 60;
  for (auto const* text :
       {"2024-03-31T20:15:00.250", "31.03.2024 20:15", "Sun, 31 Mar 2024 8:15 PM", "202403312015", "45382.84375"}) {
    EXPECT_EQ(io::parse_time(text), (io::moment{expected, false})) << text;
  }
  for (auto const* text : {"2024-03-31 22:15+02:00", "2024-03-31T20:15:00Z", "1711916100", "1711916100000"}) {
    EXPECT_EQ(io::parse_time(text), (io::moment{expected, true})) << text;
  }
  for (auto const* text : {"01/02/2024", "2024-02-30", "2024-03-31 25:00", "12"})
    EXPECT_FALSE(io::parse_time(text)) << text;
}

TEST_F(formats, the_order_of_day_and_month_comes_from_the_whole_file) {
  std::string const open = "start,origin,destination\n01/02/2024 08:00,a,b\n";
  write_text("trips.csv", open);
  expect_refusal("od matrix trips.csv --slot 1h --out out.csv", 3, "--date-format");
  write_text("trips.csv", open + "13/02/2024 09:10,a,b\n");
  run("od matrix trips.csv --slot 1h --out out.csv");
  EXPECT_EQ(read("out.csv"), "time,origin,destination,trips\n2024-02-01 08:00:00,a,b,1\n2024-02-13 09:00:00,a,b,1\n");
}

}  // namespace
}  // namespace tripcast
