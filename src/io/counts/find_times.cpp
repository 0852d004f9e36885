#include <algorithm>
#include <cmath>
#include <format>

#include "core/error.h"
#include "core/table.h"
#include "core/text.h"
#include "io/counts/count_layout.h"
#include "io/counts/header_words.h"
#include "io/roles.h"

namespace tripcast::io {
namespace {

using column_list = std::vector<std::size_t>;

class time_search {
 public:
  explicit time_search(layout_search& search) : search_(search), layout_(search.layout), names_(layout_.header.names) {}

  void run() {
    auto& slots = layout_.header.slots;
    if (slots && slots->is_plain) take_slots_across();
    bool const has_clock = find_date();
    if (!has_clock && !layout_.has_times_across) find_clock();
    if (!has_clock && !layout_.clock && slots && !slots->is_plain) take_slots_across();
    if (!layout_.date && layout_.date_parts.empty() && !take_dates_across()) take_title_date();
    if (layout_.marks_ends) layout_.notes.emplace_back("times are the ends of slots");
    list_times();
  }

 private:
  column_list free_columns(auto const& fits) const {
    column_list found;
    auto const& slots = layout_.header.slots;
    for (std::size_t i = 0; i < names_.size(); ++i) {
      bool const is_slot = slots && std::ranges::count(slots->columns, i) > 0;
      if (!search_.is_taken[i] && !is_slot && search_.columns[i].filled > 0 && fits(i)) found.push_back(i);
    }
    return found;
  }

  std::optional<moment> date_in(std::size_t column, id_index text) const {
    auto const& cell = search_.columns[column].texts[text];
    auto const found = date_like(cell, search_.reading.options);
    return found || !hints_at(names_[column], hint::date) ? found : parse_time(cell);  // a spreadsheet's day number
  }

  bool holds_dates(std::size_t column) const {
    auto const& sample = search_.columns[column];
    std::size_t const tried = std::min<std::size_t>(sample.texts.size(), 50);
    std::size_t dates = 0;
    for (id_index i = 0; i < tried; ++i) dates += date_in(column, i) ? 1 : 0;
    return 2 * dates > tried ||
           (tried < 50 && dates > 0 && sample.mostly([&](id_index i) { return date_in(column, i).has_value(); }));
  }

  bool has_time_of_day(std::size_t column) const {
    id_pool clocks;
    for (id_index i = 0; i < search_.columns[column].texts.size() && clocks.size() < 2; ++i) {
      if (auto const found = date_in(column, i)) clocks.add_number(second_of_day(found->seconds));
    }
    return clocks.size() > 1;
  }

  // Of several columns that fit, the one that the user named, else the start rather than the end, else the finest.
  std::optional<std::size_t> choose(column_list found, std::initializer_list<char const*> roles, hint meaning) {
    for (auto const* role : roles) {
      for (auto const column : named_columns(names_, role, search_.reading)) {
        if (std::ranges::count(found, column) > 0) return column;
      }
    }
    if (found.empty()) return std::nullopt;
    auto const rank = [&](std::size_t i) {
      return std::tuple(!hints_at(names_[i], hint::end), search_.columns[i].texts.size() / 2,
                        hints_at(names_[i], meaning));
    };
    return *std::ranges::max_element(found, {}, rank);
  }

  void take(std::size_t column, char const* what) {
    search_.is_taken[column] = true;
    layout_.notes.push_back(std::format("{}: {}", what, in_quotes(names_[column])));
  }

  // Returns whether the dates have a time of day.
  bool find_date() {
    auto const found = free_columns([&](std::size_t i) { return holds_dates(i); });
    layout_.date = choose(found, {"time", "date"}, hint::date);
    for (auto const column : named_columns(names_, "date", search_.reading)) {
      if (std::ranges::count(found, column) > 0) continue;
      throw input_error(search_.table.name(), in_quotes(names_[column]) + " holds no dates that can be read",
                        "Say how they are written with --date-format, as in %y%m%d.");
    }
    if (!layout_.date) return find_date_parts(), false;
    for (auto const column : found) search_.is_taken[column] = !search_.columns[column].is_numeric();
    bool const has_clock = has_time_of_day(*layout_.date) && !layout_.has_times_across;
    take(*layout_.date, has_clock ? "time" : "date");
    auto const has = [&](std::string_view clock) {
      return std::ranges::any_of(search_.columns[*layout_.date].texts.names(),
                                 [&](auto const& text) { return text.contains(clock); });
    };
    layout_.marks_ends |=
        has_clock && (hints_at(names_[*layout_.date], hint::end) || (has(" 24:00") && !has(" 00:00") && !has(" 0:00")));
    return has_clock;
  }

  void find_date_parts() {
    for (auto const& [meaning, least, most] :
         {std::tuple(hint::year, 1970, 2100), {hint::month, 1, 12}, {hint::day, 1, 31}}) {
      auto const found = free_columns(
          [&](std::size_t i) { return hints_at(names_[i], meaning) && search_.columns[i].is_within(least, most); });
      if (found.empty()) return layout_.date_parts.clear();
      layout_.date_parts.push_back(*std::ranges::max_element(
          found, {}, [&](auto i) { return meaning == hint::day ? search_.columns[i].texts.size() : 0; }));
    }
    for (auto const column : layout_.date_parts) search_.is_taken[column] = true;
    layout_.notes.push_back("year, month and day: " + layout_.quoted(layout_.date_parts));
  }

  std::optional<slot_style> style_in(std::size_t column) const {
    auto const& sample = search_.columns[column];
    if (sample.texts.size() > 10'000) return std::nullopt;
    std::vector<slot_label> labels;
    for (auto const& text : sample.texts.names()) labels.push_back(parse_slot_label(text));
    if (!sample.mostly([&](id_index i) { return labels[i].number || labels[i].seconds; })) return std::nullopt;
    std::erase_if(labels, [](auto const& label) { return !label.number && !label.seconds; });
    return style_of(labels);
  }

  // Hours climb steadily down a file, as counts and weekdays do not.
  bool climbs_through_days(std::size_t column) const {
    auto const& sample = search_.columns[column];
    std::size_t rises = 0, changes = 0;
    for (std::size_t row = 1; row < sample.cells.size(); ++row) {
      auto const before = sample.cells[row - 1], cell = sample.cells[row];
      bool const is_same_day =
          !layout_.date || search_.columns[*layout_.date].cells[row] == search_.columns[*layout_.date].cells[row - 1];
      if (cell == before || cell == no_id || before == no_id || !is_same_day) continue;
      ++changes;
      rises += sample.numbers[cell] > sample.numbers[before] ? 1 : 0;
    }
    return sample.texts.size() >= 12 && changes > 0 && 10 * rises >= 9 * changes;
  }

  void find_clock() {
    auto const fitting = free_columns([&](std::size_t i) { return style_in(i).has_value(); });
    column_list found;
    std::ranges::copy_if(fitting, std::back_inserter(found), [&](std::size_t i) {
      auto const& sample = search_.columns[i];
      bool const is_named = hints_at(names_[i], hint::hour) && !hints_at(names_[i], hint::count);
      bool const is_clock =
          sample.mostly([&](id_index text) { return parse_slot_label(sample.texts[text]).seconds.has_value(); });
      return sample.texts.size() > 1 && (is_named || (sample.is_numeric() ? false : is_clock));
    });
    if (found.empty()) {
      std::ranges::copy_if(fitting, std::back_inserter(found), [&](std::size_t i) {
        return !layout_.header.slots && !hints_at(names_[i], hint::sensor) && climbs_through_days(i);
      });
    }
    for (auto const* role : {"hour", "time"})
      std::ranges::copy(named_columns(names_, role, search_.reading), std::back_inserter(found));
    std::erase_if(found, [&](auto column) { return std::ranges::count(fitting, column) == 0; });
    layout_.clock = choose(found, {"hour", "time"}, hint::hour);
    if (!layout_.clock) return;
    for (auto const column : found) search_.is_taken[column] = !search_.columns[column].is_numeric();
    take(*layout_.clock, "time of day");
    layout_.clock_style = *style_in(*layout_.clock);
    layout_.marks_ends = layout_.clock_style.marks_ends || hints_at(names_[*layout_.clock], hint::end);
    auto const minutes = free_columns([&](std::size_t i) {
      return hints_at(names_[i], hint::minute) && search_.columns[i].texts.size() <= 60 &&
             search_.columns[i].is_within(0, 59) && !hints_at(names_[i], hint::count);
    });
    if (minutes.empty() || !search_.columns[*layout_.clock].is_within(0, 23)) return;
    layout_.minute = minutes.back();
    take(*layout_.minute, "minute");
  }

  void take_slots_across() {
    auto const& slots = *layout_.header.slots;
    if (slots.is_repeated) {
      throw input_error(search_.table.name(), "the header runs through the day more than once",
                        "Save each series in a file or in rows of its own.");
    }
    for (auto const column : slots.columns) {
      layout_.counts.push_back({column, slots.first_seconds + std::ssize(layout_.counts) * slots.step_seconds});
      search_.is_taken[column] = true;
    }
    layout_.has_times_across = true;
    layout_.marks_ends = slots.marks_ends;
    layout_.notes.push_back(std::format("slots across, from {} to {}", in_quotes(names_[slots.columns[0]]),
                                        in_quotes(names_[slots.columns.back()])));
  }

  bool take_dates_across() {
    auto const found = free_columns(
        [&](std::size_t i) { return !layout_.has_times_across && date_like(names_[i], search_.reading.options); });
    if (found.size() < 2) return false;
    date_evidence evidence;
    for (auto const column : found) evidence.add(names_[column]);
    auto const& format = search_.reading.options.date_format;
    for (auto const column : found) {
      auto const time = format.empty() ? parse_time(names_[column], evidence.order().value_or(date_order::unknown))
                                       : parse_time(names_[column], format);
      if (!time || time->is_instant) {
        throw input_error(search_.table.name(), "the header " + in_quotes(names_[column]) + " is no plain local date",
                          "Say how it is written with --date-format, as in %d/%m/%Y.");
      }
      layout_.counts.push_back({column, time->seconds});
      search_.is_taken[column] = true;
    }
    layout_.notes.push_back("dates across: " + layout_.quoted(found));
    return layout_.has_times_across = true;
  }

  void take_title_date() {
    if (layout_.header.title_dates.size() != 1 || (!layout_.clock && !layout_.has_times_across)) {
      throw input_error(
          search_.table.name(), "no column holds dates, and no title gives one plain date",
          "Name the column with --column date=HEADER, and its spelling with --date-format, as in %y%m%d.");
    }
    layout_.title_date = midnight_of(layout_.header.title_dates[0]);
    layout_.notes.push_back("date from the title: " + date_text(layout_.header.title_dates[0]));
  }

  // Adds `seconds_of(text)` to each row's time.
  void add_to_times(std::size_t column, bool fills_down, auto const& seconds_of) {
    auto const& sample = search_.columns[column];
    std::vector<epoch_seconds> by_text(sample.texts.size());
    for (id_index i = 0; i < by_text.size(); ++i) by_text[i] = seconds_of(i);
    epoch_seconds last = no_integer;
    for (std::size_t row = 0; row < sample.cells.size(); ++row) {
      if (sample.cells[row] != no_id || !fills_down)
        last = sample.cells[row] == no_id ? no_integer : by_text[sample.cells[row]];
      auto& time = search_.times[row];
      time = time == no_integer || last == no_integer ? no_integer : time + last;
    }
  }

  void list_times() {
    search_.times.assign(search_.columns[0].cells.size(), 0);
    auto const add_numbers = [&](std::size_t column, epoch_seconds unit) {
      add_to_times(column, false, [&](id_index i) {
        double const number = search_.columns[column].numbers[i];
        return std::abs(number) < 1e4 ? std::llround(number) * unit : no_integer;
      });
    };
    if (auto const column = layout_.date) {
      add_to_times(*column, layout_.clock.has_value(),
                   [&](id_index i) { return date_in(*column, i).value_or(moment{no_integer}).seconds; });
    }
    for (std::size_t i = 0; i < layout_.date_parts.size(); ++i)
      add_numbers(layout_.date_parts[i], midnight_of(std::array{372, 31, 1}.at(i)));
    if (layout_.minute) add_numbers(*layout_.minute, 60);
    if (auto const column = layout_.clock) {
      add_to_times(*column, false, [&](id_index i) {
        auto const seconds = layout_.clock_style.seconds_of(parse_slot_label(search_.columns[*column].texts[i]));
        return seconds ? std::min(*seconds, seconds_per_day - 1) : no_integer;
      });
    }
  }

  layout_search& search_;
  count_layout& layout_;
  text_row const& names_;
};

}  // namespace

void find_time_columns(layout_search& search) { time_search(search).run(); }

}  // namespace tripcast::io
