// The Surat study's ANFIS: a Sugeno system for each pair of routes, and a knock-out among them.

#include <algorithm>
#include <cmath>
#include <map>

#include "choice/method.h"
#include "core/parallel.h"
#include "core/text.h"

namespace tripcast::choice {
namespace {

struct duel {
  std::array<id_index, 2> routes{};  // both 0 if it serves every pair
  std::vector<double> reach;         // by attribute: the largest difference, which is the unit of its sets
  std::vector<std::vector<learn::fuzzy_set>> first_sets, sets;
  std::vector<double> rules;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(duel, routes, reach, first_sets, sets, rules)

// Routes with many names have no pair often enough, so they share one system.
std::array<id_index, 2> duel_key(survey const& cases, std::size_t a, std::size_t b) {
  constexpr std::size_t most_names = 6;
  return cases.terms.alternatives.size() > most_names ? std::array<id_index, 2>{}
                                                      : std::array{cases.alternative[a], cases.alternative[b]};
}

class textbook_method : public method {
 public:
  textbook_method(learn::set_shape shape, std::vector<duel> duels) : shape_(shape), duels_(std::move(duels)) {
    for (auto const& one : duels_) systems_.emplace_back(shape, one.sets, one.rules);
  }

  // The chance of winning the knock-out, with each preference kept from 1 to 99 per cent.
  std::vector<double> utilities(survey const& cases) const override {
    std::vector<double> chances(cases.rows());
    for (std::size_t one = 0; one < cases.cases(); ++one) {
      chances[cases.starts[one]] = 1;
      for (auto const rival : cases.rows_of(one)) {
        for (auto holder = cases.starts[one]; holder < rival; ++holder) {
          double const lost = chances[holder] * std::clamp(preference(cases, holder, rival), 1.0, 99.0) / 100;
          chances[holder] -= lost, chances[rival] += lost;
        }
      }
    }
    for (auto& chance : chances) chance = std::log(std::max(chance, 1e-300));
    return chances;
  }

  std::optional<std::size_t> pick(survey const& cases, std::size_t one) const override {
    auto holder = cases.starts[one];
    for (auto const rival : cases.rows_of(one) | std::views::drop(1))
      holder = preference(cases, holder, rival) > 50 ? rival : holder;
    return holder;
  }

  std::vector<difference_sets> sets() const override {
    std::vector<difference_sets> all;
    auto const& first = duels_.at(0);
    all.reserve(first.reach.size());
    for (std::size_t k = 0; k < first.reach.size(); ++k)
      all.emplace_back(k, shape_, first.reach[k], first.reach[k], first.first_sets[k], first.sets[k]);
    return all;
  }

  json save(model_file&, std::string const&) const override {
    return {{"form", "textbook"}, {"shape", shape_}, {"duels", duels_}};
  }

 private:
  // For row b over row a, in per cent.
  double preference(survey const& cases, std::size_t a, std::size_t b) const {
    auto const found = std::ranges::find(duels_, duel_key(cases, a, b), &duel::routes);
    if (found == duels_.end()) return 50;
    std::vector<double> x(found->reach.size());
    for (std::size_t k = 0; k < x.size(); ++k) x[k] = (cases.value(b, k) - cases.value(a, k)) / found->reach[k];
    return 50 + systems_[found - duels_.begin()].predict(x);
  }

  learn::set_shape shape_;
  std::vector<duel> duels_;
  std::vector<learn::sugeno> systems_;
};

}  // namespace

bool fits_textbook(std::size_t attributes, std::size_t sets) {
  return attributes > 0 && std::pow(sets, attributes) * static_cast<double>(attributes + 1) <= 4000;
}

shared_method fit_textbook(survey const& cases, fit_settings const& settings, run_context const& context) {
  auto const inputs = cases.terms.attributes.size();
  if (!fits_textbook(inputs, settings.sets)) {
    throw call_error(
        std::format("the textbook grid cannot have {} sets on each of {}", settings.sets, counted(inputs, "attribute")),
        "Its rules may have 4,000 numbers. Give fewer --sets or attributes, or leave out --textbook.");
  }
  std::map<std::array<id_index, 2>, std::pair<std::vector<double>, std::vector<double>>> examples;
  for (std::size_t one = 0; one < cases.cases(); ++one) {
    for (auto const [a, b] : std::views::cartesian_product(cases.rows_of(one), cases.rows_of(one))) {
      if (a >= b || cases.share[a] + cases.share[b] == 0) continue;
      auto& [x, y] = examples[duel_key(cases, a, b)];
      for (std::size_t k = 0; k < inputs; ++k) x.push_back(cases.value(b, k) - cases.value(a, k));
      y.push_back(100.0 * cases.share[b] / (cases.share[a] + cases.share[b]) - 50);
    }
  }
  std::vector<duel> duels(examples.size());
  parallel_for(context, duels.size(), [&](std::size_t i) {
    auto& [routes, data] = *std::next(examples.begin(), static_cast<std::ptrdiff_t>(i));
    auto& [x, y] = data;
    std::vector<double> reach(inputs, 1e-12);
    for (std::size_t k = 0; k < x.size(); ++k) reach[k % inputs] = std::max(reach[k % inputs], std::abs(x[k]));
    for (std::size_t k = 0; k < x.size(); ++k) x[k] /= reach[k % inputs];
    auto system = learn::sugeno::on_grid(settings.shape, settings.sets, inputs, x);
    auto const first_sets = system.sets;
    system.train(x, y, settings.epochs, context);
    duels[i] = {routes, reach, first_sets, system.sets, system.rules};
  });
  return std::make_shared<textbook_method>(settings.shape, std::move(duels));
}

shared_method load_textbook(json const& entry) {
  return std::make_shared<textbook_method>(entry.at("shape").get<learn::set_shape>(),
                                           entry.at("duels").get<std::vector<duel>>());
}

}  // namespace tripcast::choice
