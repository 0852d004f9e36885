#include <format>

#include "workspace.h"

namespace tripcast {
namespace {

// Two sensors' hours on 13 and 14 March 2024, in many layouts, must all give one table.
class count_files : public workspace {
 protected:
  static int count(int sensor, int day, int hour) { return 40 * sensor + 3 * day + hour * hour * 7 % 101 + 20; }

  static std::string each_hour(auto const& line_of) {
    std::string text;
    for (int sensor : {1, 2}) {
      for (int day : {13, 14}) {
        for (int hour = 0; hour < 24; ++hour) text += line_of(sensor, day, hour);
      }
    }
    return text;
  }

  static std::string plain() {
    return "time,sensor,count\n" + each_hour([](int s, int d, int h) {
             return std::format("2024-03-{} {:02}:00:00,S{},{}\n", d, h, s, count(s, d, h));
           });
  }

  static std::string across(std::string const& header) {
    return header + each_hour([](int s, int d, int h) {
             return (h == 0 ? std::format("\nS{};{}.03.2024", s, d) : "") + std::format(";{}", count(s, d, h));
           });
  }

  static std::string labels(auto const& label_of) {
    std::string text = "Stelle;Tag";
    for (int hour = 0; hour < 24; ++hour) text += ";" + label_of(hour);
    return text;
  }

  std::string tidied(std::string const& text, std::string const& options = "") {
    write_text("in.csv", text);
    run("counts tidy in.csv --out out.csv" + options);
    return read("out.csv");
  }
};

TEST_F(count_files, long_layouts_agree) {
  EXPECT_EQ(tidied(plain()), plain());
  EXPECT_EQ(tidied("Zählungen 2024\n\nOrt;Datum;Wt;Std;Kfz;Tempo (km/h)\n" + each_hour([](int s, int d, int h) {
                     return std::format("S{};{}.03.2024;{};{};{};{}\n", s, d, d - 10, h + 1, count(s, d, h),
                                        30 + h * s % 9);
                   }) +
                   "Summe;;;;9999;\n"),
            plain());
  EXPECT_EQ(tidied(each_hour(
                [](int s, int d, int h) { return std::format("03/{}/2024,{},S{},{}\n", d, h, s, count(s, d, h)); })),
            plain());
  EXPECT_EQ(tidied("Yr,M,D,HH,MM,Site,Vol\n" + each_hour([](int s, int d, int h) {
                     return std::format("2024,3,{},{},0,S{},{}\n", d, h, s, count(s, d, h));
                   })),
            plain());
  EXPECT_EQ(tidied("when,where,n\n" + each_hour([](int s, int d, int h) {
                     return std::format("2024-03-{} {:02}:00,S{},{}\n", d + (h + 1) / 24, (h + 1) % 24, s,
                                        count(s, d, h));
                   }),
                   " --slot-end"),
            plain());
  EXPECT_EQ(tidied("day,clock,id,n\n" + each_hour([](int s, int d, int h) {
                     return std::format("2024-03-{},{}:59,S{},{}\n", d, h, s, count(s, d, h));
                   })),
            plain());
}

TEST_F(count_files, hours_across_agree) {
  EXPECT_EQ(tidied(across(labels([](int h) { return std::format("{}:00", h); }))), plain());
  EXPECT_EQ(tidied(across(labels([](int h) { return std::format("{}", h + 1); }))), plain());
  EXPECT_EQ(tidied(across(labels([](int h) { return std::format("h{:02}", h); }))), plain());
  EXPECT_EQ(tidied(across("Counts\n" + labels([](int h) { return std::format("kl.{:02}-{:02}", h, h + 1); }))),
            plain());
  EXPECT_EQ(tidied(across(labels([](int h) {
              return std::format("{}:00-{}:00{}", (h + 11) % 12 + 1, h % 12 + 1, h >= 11 && h < 23 ? "PM" : "AM");
            }))),
            plain());
}

TEST_F(count_files, sensors_across_agree) {
  auto const rows = each_hour([](int s, int d, int h) {
    return s == 2 ? "" : std::format("{}/03/2024 {}:00,{},0,{},{}\n", d, h, count(1, d, h), count(2, d, h), h % 7);
  });
  EXPECT_EQ(tidied("Time,S1,S1 status,S2,Temperatur (°C)\n" + rows), plain());
  auto const summary =
      (write_text("two.csv", ",North,,South,\nTime,in,out,in,out\n" + rows), run("counts tidy two.csv --out out.csv"));
  EXPECT_THAT(summary["sensors"].get<std::vector<std::string>>(),
              testing::ElementsAre("North in", "North out", "South in", "South out"));
}

TEST_F(count_files, repeats_count_once_and_the_autumn_hour_is_averaged) {
  EXPECT_EQ(tidied(plain() + "2024-03-13 00:00:00,S1,99\n"), plain());
  EXPECT_THAT(said, testing::HasSubstr("repeated count: 1"));
  EXPECT_THAT(tidied(plain() + "2024-03-13 00:00:00,S1,-1\n"), testing::HasSubstr("00:00:00,S1,49\n"));
}

TEST_F(count_files, a_real_choice_is_refused_with_its_option) {
  write_text("lanes.csv", "time,site,lane,n\n" + each_hour([](int s, int d, int h) {
                            return std::format("2024-03-{0} {1}:00,S{2},1,{3}\n2024-03-{0} {1}:00,S{2},2,{4}\n", d, h,
                                               s, count(s, d, h), 2 * count(s, d, h));
                          }));
  expect_refusal("counts tidy lanes.csv --out o.csv", 3, "--column sensor=");
  expect_refusal("counts tidy lanes.csv --column sensor=site --out o.csv", 3, "--column ");
  EXPECT_EQ(run("counts tidy lanes.csv --column sensor=site --column sensor=lane --out o.csv")["sensors"].size(), 4);
  write_text("classes.csv", "time,site,cars,lorries\n" + each_hour([](int s, int d, int h) {
                              return std::format("2024-03-{} {}:00,S{},{},{}\n", d, h, s, count(s, d, h),
                                                 count(s, d, h) / 3);
                            }));
  expect_refusal("counts tidy classes.csv --out o.csv", 3, "--column count=");
  write_text("march.csv", "time,count\n2024-03-13 00:00,1\n2024-03-13 01:00,2\n");
  write_text("april.csv", "time,count\n2024-04-13 00:00,1\n2024-04-13 01:00,2\n");
  expect_refusal("counts tidy march.csv april.csv --out o.csv", 3, "--files one-sensor");
  EXPECT_EQ(run("counts tidy march.csv april.csv --files one-sensor --out o.csv")["sensors"].size(), 1);
}

}  // namespace
}  // namespace tripcast
