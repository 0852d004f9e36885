#include "core/calendar.h"
#include "core/model_file.h"
#include "core/parallel.h"
#include "core/partitions.h"
#include "core/random.h"
#include "workspace.h"

namespace tripcast {
namespace {

using core = workspace;

TEST_F(core, a_region_brings_its_holidays_and_weekend) {
  auto const corpus_christi = day_from({2024, 5, 30}), friday = day_from({2024, 5, 17});
  EXPECT_TRUE(region_calendar("de-nw")->is_holiday(corpus_christi));
  EXPECT_FALSE(region_calendar("DE-BE")->is_holiday(corpus_christi));
  EXPECT_TRUE(region_calendar("IR")->is_weekend(friday));
  EXPECT_FALSE(region_calendar("IR")->is_weekend(friday + 2));
  EXPECT_FALSE(region_calendar("XX"));
  EXPECT_EQ(parse_weekend("Thu,friday"), weekday_set(0b0011000));
}

TEST_F(core, the_clock_follows_both_changes) {
  local_clock berlin("Europe/Berlin");
  EXPECT_EQ(time_text(berlin.to_local(1711836000)), "2024-03-30 23:00:00");
  EXPECT_EQ(time_text(berlin.to_local(1729983600)), "2024-10-27 01:00:00");
  EXPECT_TRUE(berlin.is_skipped(midnight_of(day_from({2024, 3, 31})) + 9000));
  EXPECT_FALSE(berlin.is_skipped(midnight_of(day_from({2024, 10, 27})) + 9000));
}

TEST_F(core, every_cut_and_every_flipped_byte_of_a_model_is_refused) {
  model_file model{"od", {{"answer", 42}}};
  model.put("numbers", std::vector{1.5F, 2.5F});
  write_model(model, "whole");
  EXPECT_EQ(read_model("whole", "od").get<float>("numbers"), (std::vector{1.5F, 2.5F}));
  EXPECT_THROW(read_model("whole", "counts"), error);
  auto const bytes = read("whole");
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    auto flipped = bytes;
    flipped[i] ^= 1;
    for (auto const& damaged : {bytes.substr(0, i), flipped}) {
      write_text("damaged", damaged);
      EXPECT_THROW(read_model("damaged", "od"), error) << i;
    }
  }
}

TEST_F(core, partitions_give_back_what_they_spilled) {
  context.memory_bytes = 1;
  partitions<int> spilled(context);
  std::vector<std::vector<int>> expected(3);
  for (int i = 0; i < 1000; ++i) {
    spilled.add(i % 3, i);
    expected[i % 3].push_back(i);
  }
  EXPECT_GT(spilled.spilled_bytes(), 0);
  for (std::size_t i = 0; i < 3; ++i) EXPECT_EQ(spilled.take(i), expected[i]);
}

TEST_F(core, radix_sort_agrees_with_a_stable_sort) {
  random_stream random(1);
  std::vector<std::pair<std::uint32_t, int>> fast(5000);
  for (int i = 0; i < std::ssize(fast); ++i) fast[i] = {random.below(900) * 4'000'000, i};
  auto slow = fast;
  std::ranges::sort(slow);
  radix_sort(fast, [](auto const& one) { return one.first; });
  EXPECT_EQ(fast, slow);
}

TEST_F(core, an_error_on_any_thread_reaches_the_caller) {
  EXPECT_THROW(parallel_for(context, 100, [](std::size_t i) { expect(i != 57, "not 57"); }), error);
}

}  // namespace
}  // namespace tripcast
