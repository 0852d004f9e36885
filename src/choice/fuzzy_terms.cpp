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

// Rises from 0 to 1 between two values. It has no branch, since which side a value falls on is chance.
class ramp {
 public:
  ramp(double low, double high) : low_(static_cast<float>(low)), slope_(static_cast<float>(1 / (high - low))) {}
  float operator()(float value) const {
    float const rise = (value - low_) * slope_, above = (rise + std::abs(rise)) / 2, short_of = 1 - above;
    return 1 - (short_of + std::abs(short_of)) / 2;
  }

 private:
  float low_, slope_;
};

// The rules that compare two rows.
class comparer {
 public:
  explicit comparer(fuzzy_terms const& terms) : pairs_(terms.pairs), grades_(terms.merits.size()) {
    for (auto const& [k, own] : terms.merits | std::views::enumerate) {
      for (double low = 0; double const peak : own.peaks)
        singles_.emplace_back(k, ramp(own.stretch * std::exchange(low, peak), own.stretch * peak));
      middles_.emplace_back(0, own.peaks.empty() ? 1 : own.stretch * own.peaks[own.peaks.size() / 2]);
    }
    added_.resize(singles_.size() + 4 * pairs_.size());
  }

  // What they add to the first row's terms. Swapping the rows changes only the sign.
  std::span<float const> operator()(float const* own, float const* other) {
    float* out = added_.data();
    for (auto const& [k, grade] : singles_)
      *out++ = std::copysign(grade(std::abs(own[k] - other[k])), own[k] - other[k]);
    for (std::size_t k = 0; k < grades_.size(); ++k)
      grades_[k] = {1 - middles_[k](other[k] - own[k]), middles_[k](own[k] - other[k])};
    for (auto const& pair : pairs_) {
      auto const first = grades_[pair[0]], second = grades_[pair[1]];
      for (std::size_t a = 0; a < 2; ++a) {
        for (std::size_t b = 0; b < 2; ++b) *out++ = first[a] * second[b] - (1 - first[1 - a]) * (1 - second[1 - b]);
      }
    }
    return added_;
  }

 private:
  std::span<std::array<std::size_t, 2> const> pairs_;
  std::vector<std::pair<std::size_t, ramp>> singles_;
  std::vector<ramp> middles_;                 // by merit
  std::vector<std::array<float, 2>> grades_;  // by merit: "not worse" and "better"
  std::vector<float> added_;
};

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
  std::vector<std::pair<std::size_t, ramp>> levels;
  for (std::size_t k = 0; k < cases.terms.attributes.size(); ++k) {
    for (auto const& [low, high] : merits[k].levels | std::views::pairwise) levels.emplace_back(k, ramp(low, high));
  }
  comparer compare(*this);
  auto const terms_of = [&](std::size_t row) { return x.row(row - cases.starts[begin]); };
  for (auto row = cases.starts[begin]; row < cases.starts[end]; ++row) {
    float* const own = terms_of(row);  // the merits come first
    float* out = own;
    for (auto const& one : merits) *out++ = static_cast<float>(one.of(cases.value(row, one.attribute)));
    auto const label = cases.alternative[row];
    if (label < labels) out[label] = 1;
    if (!has_rules) continue;
    float const* const grades = out += labels;
    for (auto const& [k, grade] : levels) *out++ = grade(own[k]) - 0.5F;
    std::size_t const of_label = merits.size() + levels.size();
    if (label < labels) std::copy_n(grades, levels.size(), std::copy_n(own, merits.size(), out + label * of_label));
    out += labels * of_label;
    for (auto const& kind : traits) {
      float const part = kind.of(cases.context_of(row, kind.column));
      for (std::size_t k = 0; k < merits.size(); ++k) *out++ = part * own[k];
      if (label < labels) out[label] = part;
      out += labels;
    }
  }
  for (auto one = begin; one < end && has_rules; ++one) {
    float const part = 1 / static_cast<float>(cases.rows_of(one).size());
    for (auto const row : cases.rows_of(one)) {
      for (auto other = row + 1; other < cases.starts[one + 1]; ++other) {
        auto const added = compare(terms_of(row), terms_of(other));
        float* __restrict const first = terms_of(row) + x.columns - added.size();
        float* __restrict const second = terms_of(other) + x.columns - added.size();
        for (std::size_t k = 0; k < added.size(); ++k) first[k] += part * added[k], second[k] -= part * added[k];
      }
    }
  }
}

}  // namespace tripcast::choice
