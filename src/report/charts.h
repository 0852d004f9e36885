#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/json.h"

namespace tripcast::report {

struct series {
  std::string name;
  std::vector<double> values;  // NaN leaves a gap
};

// Both name their unit.
struct axes {
  std::string x, y;
};

// To four significant digits, which keeps pages small.
json rounded(std::span<double const> values);

// Each as its name and its rounded values.
json named_values(std::vector<series> const& all);

// `rows` is an array of objects with the same keys, which become the headers.
json table(json rows);
json lines(axes const& names, std::span<double const> x, std::vector<series> const& all);
// Bars of equal width `step`, from zero.
json histogram(axes const& names, double step, std::span<double const> values);
// A bar for each label, lying down.
json bars(std::string const& axis, std::vector<std::string> const& labels, std::span<double const> values);
// On logarithmic axes, with the line of equality.
json scatter(axes const& names, std::span<double const> x, std::span<double const> y);

struct grid {
  std::string name;
  std::vector<std::vector<double>> rows;
};
// Square grids side by side on one scale of colour.
json heat_maps(axes const& names, std::string const& unit, std::vector<std::string> const& labels,
               std::vector<grid> const& grids);

struct link {
  std::string text, file, description;
  std::vector<std::string> commands;
};
json links(std::vector<link> const& all);

}  // namespace tripcast::report
