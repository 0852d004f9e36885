#pragma once

#include <memory>

#include "choice/survey.h"
#include "core/model_file.h"
#include "learn/sugeno.h"

namespace tripcast::choice {

struct fit_settings {
  std::string method = "auto";
  // Of the textbook ANFIS.
  bool is_textbook = false;
  learn::set_shape shape = learn::set_shape::triangle;
  std::size_t sets = 5;
  int epochs = 10;
};

// The sets over one attribute's difference between two alternatives, in the attribute's own unit.
struct difference_sets {
  std::size_t attribute;
  learn::set_shape shape;
  double unit;   // the sets' numbers count in these
  double reach;  // they are drawn, and read, from minus this difference to this
  std::vector<learn::fuzzy_set> before, after;

  double grade(learn::fuzzy_set const& set, double difference) const {
    return learn::grade_in(shape, set, std::clamp(difference, -reach, reach) / unit);
  }
};

// A fitted method. It is immutable, so threads may share it.
class method {
 public:
  virtual ~method() = default;
  // By row. Their softmax within a case is its shares.
  virtual std::vector<double> utilities(survey const& cases) const = 0;
  // The row that it expects to be chosen, if that need not be the likeliest.
  virtual std::optional<std::size_t> pick(survey const& /*cases*/, std::size_t /*one*/) const { return std::nullopt; }
  virtual std::vector<difference_sets> sets() const { return {}; }
  // Returns its entry for the header. Its blobs' names start with `name`.
  virtual json save(model_file& file, std::string const& name) const = 0;
};
using shared_method = std::shared_ptr<method const>;

shared_method load_method(json const& entry, model_file const& file);

// What the monotone methods take from a plain logit.
struct guidance {
  std::vector<int> directions;  // by attribute, never 0
  double design_effect = 1;     // how many cases it takes to tell as much as one independent case would
};

enum class fuzzy_parts { utility_only, rules, rules_and_context };
shared_method fit_fuzzy(survey const& cases, guidance const& guide, fuzzy_parts parts, run_context const& context);
shared_method load_fuzzy(json const& entry);

shared_method fit_textbook(survey const& cases, fit_settings const& settings, run_context const& context);
shared_method load_textbook(json const& entry);
// Whether its grid of rules is small enough to solve.
bool fits_textbook(std::size_t attributes, std::size_t sets);

// What trees add to the utilities of `base`. They grow until `validation` stops gaining.
shared_method fit_trees(survey const& cases, survey const& validation, method const& base, guidance const& guide,
                        run_context const& context);
shared_method load_trees(json const& entry, model_file const& file);

// `weights` gets each member's.
shared_method fit_blend(survey const& cases, guidance const& guide, json& weights, run_context const& context);
shared_method load_blend(json const& entry, model_file const& file);

}  // namespace tripcast::choice
