#include <algorithm>
#include <format>
#include <map>
#include <ranges>
#include <set>

#include "core/text.h"
#include "counts/patterns.h"

namespace tripcast::counts {
namespace {

// Marked places on a cycle, in words: "October to March", "Mondays and Fridays".
std::vector<std::string> runs_in(std::vector<bool> const& is_marked, auto const& name_of) {
  int const size = static_cast<int>(is_marked.size());
  std::vector<std::string> runs;
  for (int first = 0; first < size; ++first) {
    if (!is_marked[first] || is_marked[(first + size - 1) % size]) continue;
    int length = 1;
    while (is_marked[(first + length) % size]) ++length;
    auto const last = name_of((first + length - 1) % size);
    runs.push_back(length > 2 ? name_of(first) + " to " + last : name_of(first));
    if (length == 2) runs.push_back(last);
  }
  return runs;
}

std::string in_words(std::vector<std::string> const& parts) {
  return parts.size() < 2 ? join(parts, "")
                          : join(std::span(parts).first(parts.size() - 1), ", ") + " and " + parts.back();
}

// Those whose share of their days in the pattern is near the highest share.
std::vector<bool> typical(std::vector<double> const& own, std::vector<double> const& all) {
  std::vector<double> shares(own.size());
  std::ranges::transform(own, all, shares.begin(), [](double days, double of) { return days / (of + 1); });
  double const most = std::ranges::max(shares);
  double least = most;
  for (double const share : shares) least = share >= 0.4 * most ? std::min(least, share) : least;
  // One that falls just short of those is not left out for it.
  double const enough = std::min(0.4 * most, 0.75 * least);
  return {std::from_range, shares | std::views::transform([&](double share) { return share > 0 && share >= enough; })};
}

std::string name_of(int label, day_patterns const& patterns, calendar const& days) {
  constexpr int holiday = 7;
  auto const kind_of = [&](epoch_day day) { return days.is_holiday(day) ? holiday : weekday_of(day); };
  std::vector<epoch_day> own;
  std::vector<double> own_kinds(8), all_kinds(8), own_months(12), all_months(12);
  for (std::size_t i = 0; i < patterns.days.size(); ++i) {
    ++all_kinds[kind_of(patterns.days[i])];
    if (patterns.labels[i] == label) own.push_back(patterns.days[i]), ++own_kinds[kind_of(own.back())];
  }
  if (own.size() <= 3) return "Days like " + date_text(patterns.representatives[label]);
  auto kinds = typical(own_kinds, all_kinds);
  for (auto const day : patterns.days) all_months[civil(day).month - 1] += kinds[kind_of(day)] ? 1 : 0;
  for (auto const day : own) own_months[civil(day).month - 1] += kinds[kind_of(day)] ? 1 : 0;

  bool const has_holidays = kinds[holiday];
  kinds.pop_back();
  auto parts = runs_in(kinds, [](int weekday) { return std::string(weekday_name(weekday)) + "s"; });
  if (std::ranges::count(kinds, true) == 7) parts = {"All days"};
  if (has_holidays) parts.emplace_back(parts.empty() ? "Holidays" : "holidays");
  auto name = in_words(parts);
  auto const months = typical(own_months, all_months);
  std::size_t missed = 0;
  for (std::size_t month = 0; month < 12; ++month) missed += all_months[month] > 0 && !months[month] ? 1 : 0;
  auto const seasons = runs_in(months, [](int month) { return std::string(month_name(month + 1)); });
  double inside = 0, outside = 0;
  for (std::size_t month = 0; month < 12; ++month) (months[month] ? inside : outside) += own_months[month];
  if (missed >= 2 && seasons.size() <= 4) name += (3 * outside > inside ? ", mostly " : ", ") + in_words(seasons);
  int const first = civil(own[own.size() / 10]).year, last = civil(own[own.size() * 9 / 10]).year;
  if (2 * (last - first + 1) <= civil(patterns.days.back()).year - civil(patterns.days[0]).year + 1 &&
      std::ssize(patterns.days) > 500) {
    name += first == last ? std::format(", {}", first) : std::format(", {} to {}", first, last);
  }
  return name;
}

}  // namespace

std::vector<std::string> pattern_names(day_patterns const& patterns, calendar const& days) {
  std::vector<std::string> names;
  for (int label = 0; std::cmp_less(label, patterns.count); ++label) {
    auto name = name_of(label, patterns, days);
    if (std::ranges::count(names, name) > 0) name += ", like " + date_text(patterns.representatives[label]);
    names.push_back(std::move(name));
  }
  return names;
}

}  // namespace tripcast::counts
