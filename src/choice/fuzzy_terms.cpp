#include "choice/fuzzy_terms.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/statistics.h"

namespace tripcast::choice {
namespace {

enum family : int {
  wide,
  logarithms,
  single_rules,
  pair_rules,
  level_rules,
  own_slopes,
  own_levels,
  trait_constants,
  trait_slopes
};

std::vector<double> distinct_quantiles(std::vector<double>& values, std::span<double const> shares) {
  sort_numbers(values);
  std::vector<double> found;
  for (double const share : shares) {
    if (values.empty()) break;
    double const value = values[static_cast<std::size_t>(share * static_cast<double>(values.size() - 1))];
    if (found.empty() || value > found.back() + 1e-9) found.push_back(value);
  }
  return found;
}

void measure(merit& own, survey const& cases) {
  std::vector<double> values, gaps;
  running_mean mean, square;
  for (std::size_t one = 0; one < cases.cases(); ++one) {
    for (auto const row : cases.rows_of(one)) {
      mean.add(values.emplace_back(own.of(cases.value(row, own.attribute))));
      if (row > cases.starts[one] && values[row] != values[row - 1])
        gaps.push_back(std::abs(values[row] - values[row - 1]));
    }
  }
  for (double const gap : gaps) square.add(gap * gap);
  own.centre = mean.value(), own.unit = std::sqrt(or_else(square.value(), 1.0));
  for (auto& gap : gaps) gap /= own.unit;
  for (auto& value : values) value = (value - own.centre) / own.unit;
  // Three, five or seven sets, as the survey can bear.
  own.peaks = distinct_quantiles(gaps, cases.cases() < 600    ? std::vector{0.5}
                                       : cases.cases() < 2000 ? std::vector{0.3, 0.75}
                                                              : std::vector{0.2, 0.5, 0.85});
  own.levels = distinct_quantiles(
      values, cases.cases() < 600 ? std::vector{0.02, 0.5, 0.98} : std::vector{0.02, 0.2, 0.5, 0.8, 0.98});
}

float ramp(double value, double low, double high) {
  return static_cast<float>(std::clamp((value - low) / (high - low), 0.0, 1.0));
}

// What the rules that compare two rows add to the first one's terms. Swapping the rows changes only the sign.
float* add_comparison(fuzzy_terms const& terms, double const* own, double const* other, float part, float* out) {
  auto const gap = [&](std::size_t k) { return (own[k] - other[k]) / terms.merits[k].stretch; };
  for (std::size_t k = 0; k < terms.merits.size(); ++k) {
    double const difference = gap(k);
    for (double low = 0; double const peak : terms.merits[k].peaks)
      *out++ += std::copysign(part * ramp(std::abs(difference), std::exchange(low, peak), peak),
                              static_cast<float>(difference));
  }
  for (auto const& pair : terms.pairs) {
    std::array<std::array<float, 2>, 2> grades{};  // of each: "not worse" and "better"
    for (auto&& [k, grade] : std::views::zip(pair, grades)) {
      double const peak = terms.merits[k].peaks[terms.merits[k].peaks.size() / 2];
      grade = {ramp(gap(k), -peak, 0), ramp(gap(k), 0, peak)};
    }
    for (std::size_t a = 0; a < 2; ++a) {
      for (std::size_t b = 0; b < 2; ++b)
        *out++ += part * (grades[0][a] * grades[1][b] - (1 - grades[0][1 - a]) * (1 - grades[1][1 - b]));
    }
  }
  return out;
}

}  // namespace

std::vector<merit> merits_of(survey const& cases, std::span<int const> directions) {
  std::vector<merit> merits;
  merits.reserve(2 * directions.size());
  for (std::size_t k = 0; k < directions.size(); ++k) merits.push_back({k, directions[k]});
  for (std::size_t k = 0; k < directions.size(); ++k) {
    auto const column = cases.x | std::views::drop(k) | std::views::stride(directions.size());
    double const mean = std::ranges::fold_left(column, 0.0, std::plus{}) / static_cast<double>(cases.rows());
    if (std::ranges::min(column) >= 0 && mean > 0) merits.push_back({k, directions[k], mean / 10});
  }
  for (auto& one : merits) measure(one, cases);
  return merits;
}

std::vector<trait> traits_of(survey const& cases) {
  constexpr std::size_t most_traits = 16, most_levels = 8;
  std::vector<trait> traits;
  for (std::size_t column = 0; column < cases.terms.context.size(); ++column) {
    std::vector values(std::from_range,
                       cases.context | std::views::drop(column) | std::views::stride(cases.terms.context.size()));
    std::map<double, std::size_t> counts;
    for (double const value : values) ++counts[value];
    if (cases.terms.context[column].is_numeric && counts.size() > most_levels) {
      auto const ends = distinct_quantiles(values, std::array{0.05, 0.9});
      if (ends.size() == 2)
        traits.append_range(std::array<trait, 2>{{{column, ends[0], ends[1]}, {column, ends[1], ends[0]}}});
      continue;
    }
    for (auto const& [level, count] : counts) {
      if (50 * count > values.size() && count < values.size()) traits.emplace_back(column, level, level);
    }
  }
  traits.resize(std::min(traits.size(), most_traits));
  return traits;
}

std::vector<learn::weight_prior> fuzzy_terms::priors() const {
  std::vector<learn::weight_prior> all;
  auto const add = [&](std::size_t count, family kind, bool is_positive) {
    all.insert(all.end(), count, {kind, is_positive});
  };
  auto const add_levels = [&](family kind) {
    for (auto const& one : merits) add(one.shift == 0 ? one.levels.size() - 1 : 0, kind, true);
  };
  for (auto const& one : merits) add(1, one.shift > 0 ? logarithms : wide, true);
  add(labels, wide, false);
  if (!has_rules) return all;
  add_levels(level_rules);
  for (std::size_t i = 0; i < labels; ++i) add(merits.size(), own_slopes, true), add_levels(own_levels);
  for (std::size_t i = 0; i < traits.size(); ++i)
    add(merits.size(), trait_slopes, true), add(labels, trait_constants, false);
  for (auto const& one : merits) add(one.peaks.size(), single_rules, true);
  add(4 * pairs.size(), pair_rules, true);
  return all;
}

void fuzzy_terms::fill(survey const& cases, std::size_t begin, std::size_t end, learn::input_matrix& x) const {
  std::ranges::fill(x.values, 0);
  std::vector<double> values;  // [row of the case][merit]
  for (auto one = begin; one < end; ++one) {
    values.clear();
    for (auto const row : cases.rows_of(one)) {
      for (auto const& own : merits) values.push_back(own.of(cases.value(row, own.attribute)));
    }
    std::size_t const count = cases.rows_of(one).size();
    for (std::size_t i = 0; i < count; ++i) {
      auto const row = cases.starts[one] + i;
      std::span<double const> const own(values.data() + i * merits.size(), merits.size());
      float* out = x.row(row - cases.starts[begin]);
      auto const put_merits = [&](float part) {
        for (double const value : own) *out++ = part * static_cast<float>(value);
      };
      auto const put_labels = [&](float part) {
        for (id_index label = 0; label < labels; ++label) *out++ = cases.alternative[row] == label ? part : 0;
      };
      auto const put_levels = [&](float part) {
        for (std::size_t k = 0; k < cases.terms.attributes.size(); ++k) {
          for (auto const& [low, high] : merits[k].levels | std::views::pairwise)
            *out++ = part * (ramp(own[k], low, high) - 0.5F);
        }
      };
      put_merits(1), put_labels(1);
      if (!has_rules) continue;
      put_levels(1);
      for (id_index label = 0; label < labels; ++label)
        put_merits(cases.alternative[row] == label ? 1 : 0), put_levels(cases.alternative[row] == label ? 1 : 0);
      for (auto const& kind : traits)
        put_merits(kind.of(cases.context_of(row, kind.column))),
            put_labels(kind.of(cases.context_of(row, kind.column)));
      for (std::size_t j = 0; j < count; ++j) {
        if (j != i) add_comparison(*this, own.data(), &values[j * merits.size()], 1 / static_cast<float>(count), out);
      }
    }
  }
}

}  // namespace tripcast::choice
