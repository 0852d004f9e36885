#include "choice/survey.h"

#include <algorithm>
#include <map>

#include "core/random.h"
#include "core/text.h"

namespace tripcast::choice {

survey survey::where(std::function<bool(std::size_t)> const& is_kept, std::vector<std::size_t>* source_rows,
                     std::size_t begin, std::size_t end) const {
  survey some{terms};
  auto const copy_rows = [&](auto const& from, auto& to, std::size_t one, std::size_t width) {
    to.append_range(std::span(from).subspan(starts[one] * width, rows_of(one).size() * width));
  };
  for (auto one = begin; one < std::min(end, cases()); ++one) {
    if (!is_kept(one)) continue;
    some.starts.push_back(some.rows() + rows_of(one).size());
    some.person.push_back(person[one]), some.segment.push_back(segment[one]), some.weight.push_back(weight[one]);
    copy_rows(alternative, some.alternative, one, 1), copy_rows(share, some.share, one, 1);
    copy_rows(x, some.x, one, terms.attributes.size()), copy_rows(context, some.context, one, terms.context.size());
    if (source_rows != nullptr) source_rows->append_range(rows_of(one));
  }
  return some;
}

learn::grouped_rows survey::grouped(std::size_t columns) const { return {{rows(), columns}, starts, share, weight}; }

std::size_t survey::people() const {
  auto sorted = person;
  std::ranges::sort(sorted);
  return sorted.size() - std::ranges::unique(sorted).size();
}

std::vector<int> survey::folds_by_person(int folds, std::uint64_t seed) const {
  std::map<id_index, std::size_t> ranks;
  for (auto const one : person) ranks[one];
  for (auto&& [i, entry] : ranks | std::views::enumerate) entry.second = i;
  auto const dealt = random_folds(ranks.size(), folds, random_stream(seed));
  return {std::from_range, person | std::views::transform([&](id_index one) { return dealt[ranks[one]]; })};
}

std::vector<double> shares_from(survey const& cases, std::vector<double> utilities) {
  for (std::size_t one = 0; one < cases.cases(); ++one) learn::softmax(cases.of_case(utilities, one));
  return utilities;
}

quantity quantity_named(std::string const& attribute) {
  auto const key = header_key(attribute);
  auto const has = [&](std::initializer_list<std::string_view> parts) {
    return std::ranges::any_of(parts, [&](auto part) { return part.size() > 2 ? key.contains(part) : key == part; });
  };
  if (has({"ontime", "depart", "arriv", "saving", "saved", "timeof"})) return quantity::other;
  if (has({"cost", "fare", "toll", "price", "tc", "co"})) return quantity::cost;
  if (has({"congest"})) return quantity::congestion;
  if (has({"time", "duration", "minutes", "tt"})) return quantity::time;
  return has({"distance", "length"}) ? quantity::distance : quantity::other;
}

}  // namespace tripcast::choice
