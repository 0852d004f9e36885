#pragma once

#include <algorithm>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <vector>

#include "core/ids.h"
#include "core/json.h"
#include "learn/conditional_logit.h"

namespace tripcast::choice {

// What a model knows a survey by.
struct survey_terms {
  struct context_column {
    std::string name;
    bool is_numeric = false;
    std::vector<std::string> levels;  // a value of text is its index here
  };

  std::vector<std::string> attributes, alternatives, constants;
  std::vector<int> directions;  // by attribute: 1 if more is better, -1 if worse, 0 if the choices are to tell
  std::vector<context_column> context;
  std::vector<std::string> segment_columns, scale_words;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(survey_terms::context_column, name, is_numeric, levels)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(survey_terms, attributes, alternatives, constants, directions, context,
                                   segment_columns, scale_words)

// Cases, each with a row for every alternative that was available.
struct survey {
  survey_terms terms;
  std::vector<std::size_t> starts{0};  // of each case's rows, and then the end
  // By case.
  std::vector<id_index> person, segment;
  std::vector<float> weight;
  // By row. An index past the last of `terms` is a name that the model has not seen.
  std::vector<id_index> alternative;
  std::vector<float> share;        // 1 if chosen, or its part of the case's scores
  std::vector<double> x, context;  // [row][attribute], [row][column]

  std::size_t cases() const { return starts.size() - 1; }
  std::size_t rows() const { return starts.back(); }
  auto rows_of(std::size_t one) const { return std::views::iota(starts[one], starts[one + 1]); }
  template <typename T>
  std::span<T> of_case(std::vector<T>& by_row, std::size_t one) const {
    return std::span(by_row).subspan(starts[one], starts[one + 1] - starts[one]);
  }
  double value(std::size_t row, std::size_t attribute) const { return x[row * terms.attributes.size() + attribute]; }
  double context_of(std::size_t row, std::size_t column) const { return context[row * terms.context.size() + column]; }
  bool is_named(std::size_t row, std::string const& name) const {
    return alternative[row] < terms.alternatives.size() && terms.alternatives[alternative[row]] == name;
  }

  std::size_t best_row(std::size_t one, std::span<double const> utilities) const {
    return std::ranges::max(rows_of(one), {}, [&](std::size_t row) { return utilities[row]; });
  }

  // Of the cases from `begin` to `end`. `source_rows`, if given, gets where each of its rows is in this survey.
  survey where(std::function<bool(std::size_t one)> const& is_kept, std::vector<std::size_t>* source_rows = nullptr,
               std::size_t begin = 0, std::size_t end = -1) const;
  // With zeros in `columns` columns.
  learn::grouped_rows grouped(std::size_t columns) const;
  std::size_t people() const;
  // By case. One person's cases share a fold.
  std::vector<int> folds_by_person(int folds, std::uint64_t seed) const;
};

// By row.
std::vector<double> shares_from(survey const& cases, std::vector<double> utilities);

enum class quantity { other, time, cost, congestion, distance };
// What an attribute's name says that it measures.
quantity quantity_named(std::string const& attribute);

}  // namespace tripcast::choice
