#include "io/counts/slot_labels.h"

#include <algorithm>
#include <set>
#include <utility>

#include "core/clock.h"
#include "core/text.h"

namespace tripcast::io {
namespace {

constexpr int half_day = seconds_per_day / 2;

struct number_token {
  int value = 0, length = 0;
  char joint = 0;     // the one character between it and the number before
  char meridiem = 0;  // 'a' or 'p', if that follows
};

std::vector<number_token> numbers_in(std::string const& text) {
  std::vector<number_token> numbers;
  for (std::size_t i = 0; i < text.size();) {
    if (!is_digit(text[i++])) continue;
    number_token token{.joint = i > 2 && is_digit(text[i - 3]) ? text[i - 2] : '\0'};
    for (--i; i < text.size() && is_digit(text[i]); ++i) {
      if (++token.length > 4) return {};
      token.value = 10 * token.value + (text[i] - '0');
    }
    auto const rest = std::string_view(text).substr(std::min(text.size(), text.find_first_not_of(" _", i)));
    for (auto const* word : {"am", "a.m", "pm", "p.m"}) {
      if (rest.starts_with(word)) token.meridiem = word[0];
    }
    numbers.push_back(token);
  }
  return numbers;
}

std::optional<int> clock_seconds(int hour, int minute, int second = 0) {
  int const seconds = 3600 * hour + 60 * minute + second;
  return minute < 60 && second < 60 && seconds <= seconds_per_day ? std::optional(seconds) : std::nullopt;
}

std::optional<int> clock_of(std::span<number_token const> parts) {
  auto seconds =
      parts.size() == 1 && parts[0].length > 2
          ? clock_seconds(parts[0].value / 100, parts[0].value % 100)
          : clock_seconds(parts[0].value, parts.size() > 1 ? parts[1].value : 0, parts.size() > 2 ? parts[2].value : 0);
  if (seconds && parts.back().meridiem != 0)
    *seconds = *seconds % half_day + (parts.back().meridiem == 'p' ? half_day : 0);
  return seconds;
}

int wrapped(int seconds, int cycle) { return (seconds % cycle + cycle) % cycle; }

struct labelled_column {
  std::size_t column;
  int seconds;
};

// The longest stretch of equal steps that stays within a day. Publishers muddle "12 am" and "12 pm", so twelve-hour
// labels need agree only on the clock face.
slot_run longest_run(std::vector<labelled_column> const& labels, int cycle) {
  slot_run best;
  for (std::size_t first = 0, end = 0; first + 1 < labels.size(); first = std::max(first + 1, end - 1)) {
    auto const step_at = [&](std::size_t i) { return wrapped(labels[i].seconds - labels[i - 1].seconds, cycle); };
    int const step = step_at(first + 1);
    slot_run run{{labels[first].column}, labels[first].seconds, step};
    for (end = first + 1;
         end < labels.size() && step_at(end) == step && step > 0 && std::ssize(run.columns) * step < seconds_per_day;
         ++end) {
      run.columns.push_back(labels[end].column);
    }
    bool const is_repeated = best.is_repeated || (std::min(best.columns.size(), run.columns.size()) >= 6);
    if (run.columns.size() > best.columns.size()) best = std::move(run);
    best.is_repeated = is_repeated;
  }
  return best;
}

}  // namespace

slot_label parse_slot_label(std::string_view text) {
  if (text.size() > 40) return {};
  auto const tokens = numbers_in(lower_case(text));
  std::span<number_token const> const parts = tokens;
  if (parts.empty()) return {};
  bool const has_meridiem = parts.back().meridiem != 0;
  if (parts.size() == 1 && !has_meridiem) return {parts[0].value};
  auto const continues = [](number_token const& part) {
    return part.length == 2 && (part.joint == ':' || part.joint == '.' || part.joint == 'h');
  };
  std::size_t start_parts = std::find_if_not(parts.begin() + 1, parts.end(), continues) - parts.begin();
  if (parts.size() == 4 && start_parts == 1) start_parts = 2;  // 12_00_1_00_am
  if (start_parts > 3 || parts.size() > 2 * start_parts + (start_parts == 1 ? 1 : 0)) return {};
  auto start = clock_of(parts.first(start_parts));
  if (start_parts == parts.size()) return {{}, start, false, has_meridiem};
  auto const end = clock_of(parts.subspan(start_parts));
  if (!start || !end) return {};
  if (has_meridiem && parts[start_parts - 1].meridiem == 0)
    start = wrapped(*end - wrapped(*end - *start, half_day), seconds_per_day);
  int const length = wrapped(*end - *start, has_meridiem ? half_day : seconds_per_day);
  if (length == 0 || length > 4 * seconds_per_hour) return {};  // a total, such as 7-19
  return {{}, *start % seconds_per_day, true, has_meridiem};
}

std::optional<int> slot_style::seconds_of(slot_label const& label) const {
  if (!label.number) return label.seconds;
  if (unit == numbers::clock_digits) return clock_seconds(*label.number / 100, *label.number % 100);
  int const seconds = *label.number * (unit == numbers::hours ? seconds_per_hour : slot_seconds);
  return seconds <= seconds_per_day ? std::optional(seconds) : std::nullopt;
}

std::optional<slot_style> style_of(std::vector<slot_label> const& labels) {
  std::set<int> numbers, times;
  for (auto const& label : labels) {
    if (label.number) numbers.insert(*label.number);
  }
  slot_style style;
  if (auto const count = static_cast<int>(numbers.size()); count > 0 && *numbers.rbegin() > 24) {
    bool const is_numbered =
        *numbers.begin() <= 1 && *numbers.rbegin() - *numbers.begin() + 1 == count && 1440 % count == 0;
    style = {is_numbered ? slot_style::numbers::slots : slot_style::numbers::clock_digits, seconds_per_day / count};
  }
  for (auto const& label : labels) {
    auto const seconds = style.seconds_of(label);
    if (!seconds) return std::nullopt;
    times.insert(*seconds);
  }
  style.marks_ends = times.contains(seconds_per_day) && !times.contains(0);
  return times.empty() ? std::nullopt : std::optional(style);
}

std::optional<slot_run> find_slot_run(text_row const& header) {
  std::vector<labelled_column> clocks, numbered;
  bool has_meridiem = false, has_ranges = false;
  for (std::size_t column = 0; column < header.size(); ++column) {
    auto const label = parse_slot_label(header[column]);
    if (label.seconds) clocks.push_back({column, *label.seconds});
    if (label.number) numbered.push_back({column, *label.number});
    has_meridiem |= label.has_meridiem;
    has_ranges |= label.is_range;
  }
  auto in_order = clocks;
  std::ranges::sort(in_order, {}, &labelled_column::seconds);
  auto const as_listed = longest_run(clocks, has_meridiem ? half_day : seconds_per_day),
             sorted = longest_run(in_order, seconds_per_day);
  if (auto run = sorted.columns.size() > as_listed.columns.size() ? sorted : as_listed; run.columns.size() >= 6) {
    run.is_plain = true;
    run.marks_ends = !has_ranges && run.first_seconds == run.step_seconds &&
                     std::ssize(run.columns) * run.step_seconds == seconds_per_day;
    return run;
  }
  for (auto& label : numbered) {  // as clock digits, 0045 and 0100 are a step apart
    bool const is_clock = std::ranges::count(numbered, 1200, &labelled_column::seconds) > 0;
    clocks.push_back({label.column, is_clock ? label.seconds / 100 * 60 + label.seconds % 100 : label.seconds});
  }
  auto run = longest_run({clocks.end() - std::ssize(numbered), clocks.end()}, seconds_per_day);
  if (run.columns.size() < 12) return std::nullopt;
  std::vector<slot_label> labels;
  labels.reserve(run.columns.size());
  for (auto const column : run.columns) labels.push_back(parse_slot_label(header[column]));
  auto const style = style_of(labels);
  if (!style) return std::nullopt;
  run.first_seconds = *style->seconds_of(labels[0]);
  run.step_seconds = *style->seconds_of(labels[1]) - run.first_seconds;
  run.marks_ends = style->marks_ends;
  return run;
}

}  // namespace tripcast::io
