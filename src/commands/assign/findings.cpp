#include "commands/assign/findings.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "core/text.h"
#include "io/table_reader.h"
#include "report/maps.h"

namespace tripcast::commands {
namespace {

auto ends_of(scenario const& own, std::size_t link) {
  return std::pair(own.network.node_ids[own.network.links[link].from],
                   own.network.node_ids[own.network.links[link].to]);
}

std::multimap<std::pair<std::string, std::string>, id_index> links_by_ends(scenario const& own) {
  std::multimap<std::pair<std::string, std::string>, id_index> links;
  for (id_index link = 0; link < own.listed_links; ++link) links.emplace(ends_of(own, link), link);
  return links;
}

// Both ways together, and only the largest where there are too many to draw.
void add_flow_map(report::page& page, std::string const& heading, std::string const& caption,
                  geo::road_network const& network, std::map<std::pair<id_index, id_index>, double> const& values,
                  bool is_change) {
  constexpr std::size_t most_edges = 4000;
  std::vector<report::network_picture::edge> edges;
  for (auto const& [ends, value] : values) {
    if (!std::isnan(network.nodes[ends.first].x + network.nodes[ends.second].x))
      edges.push_back({ends.first, ends.second, value, is_change && value < 0});
  }
  if (edges.empty()) return;
  std::ranges::stable_sort(edges, std::greater{}, [](auto const& one) { return std::abs(one.value); });
  edges.resize(std::min(edges.size(), most_edges));
  auto const& centre = network.nodes[edges[0].from];
  geo::local_plane const plane({centre.y, centre.x});
  report::network_picture picture{.categories = {""}, .edge_unit = "passenger cars"};
  std::map<id_index, id_index> drawn;
  for (auto& edge : edges) {
    for (auto* end : {&edge.from, &edge.to}) {
      auto const& node = network.nodes[*end];
      if (drawn.emplace(*end, drawn.size()).second) {
        picture.nodes.push_back({network.node_ids[*end],
                                 network.has_degrees ? plane.east({node.y, node.x}) : node.x - centre.x,
                                 network.has_degrees ? plane.north({node.y, node.x}) : node.y - centre.y});
      }
      *end = drawn[*end];
    }
  }
  picture.edges = std::move(edges);
  page.add(heading, caption, report::network_map(picture));
}

}  // namespace

std::vector<link_match> match_links(scenario const& first, scenario const* second) {
  std::vector<link_match> matches;
  matches.reserve(first.listed_links);
  auto others = second != nullptr ? links_by_ends(*second) : decltype(links_by_ends(first))();
  for (id_index link = 0; link < first.listed_links; ++link) {
    auto const found = others.empty() ? others.end() : others.lower_bound(ends_of(first, link));
    matches.push_back(
        {link, found != others.end() && found->first == ends_of(first, link) ? others.extract(found).mapped() : no_id});
  }
  for (auto const link : others | std::views::values) matches.push_back({no_id, link});
  return matches;
}

json compare_with_counts(scenario const& own, call const& job) {
  id_pool nodes;
  io::table_reader rows({job.args.text("counts")},
                        {{"from", io::value_kind::id, {"from_node_id", "init_node"}, &nodes},
                         {"to", io::value_kind::id, {"to_node_id", "term_node"}, &nodes},
                         {"count", io::value_kind::number, {"volume", "flow"}}},
                        job.files);
  auto const links = links_by_ends(own);
  json compared = json::array();
  while (rows.next()) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      auto const [begin, end] = links.equal_range({nodes[rows.ids(0)[i]], nodes[rows.ids(1)[i]]});
      double const count = rows.numbers(2)[i];
      if (begin == end || count < 0) {
        rows.log().drop(count < 0 ? "negative count" : "not a link of the network", 1, rows.place_of(i));
        continue;
      }
      double const flow = std::accumulate(
          begin, end, 0.0, [&](double sum, auto const& one) { return sum + own.load_of(one.second).flow; });
      // GEH is meant for hourly flows.
      compared.push_back(
          {{"from", begin->first.first},
           {"to", begin->first.second},
           {"count", count},
           {"flow", flow},
           {"geh", std::abs(flow - count) * std::sqrt(2 / job.args.number("period") / (flow + count + 1e-9))}});
    }
  }
  rows.finish();
  return compared;
}

void add_assignment_sections(report::page& page, scenario const& own, scenario const* other, json const& counts) {
  std::map<std::pair<id_index, id_index>, double> flows, changes;
  for (std::size_t link = 0; link < own.listed_links; ++link) {
    auto const ends = std::minmax(own.network.links[link].from, own.network.links[link].to);
    flows[ends] += own.load_of(link).flow, changes[ends] -= own.load_of(link).flow;
  }
  add_flow_map(page, "Flows", "Both ways together.", own.network, flows, false);
  for (std::size_t link = 0; other != nullptr && link < other->listed_links; ++link) {
    auto const from = own.network.node_ids.find(ends_of(*other, link).first),
               to = own.network.node_ids.find(ends_of(*other, link).second);
    if (from != no_id && to != no_id) changes[std::minmax(from, to)] += other->load_of(link).flow;
  }
  if (other != nullptr)
    add_flow_map(page, "What changes", "Dotted lines lose traffic, and solid ones gain it.", own.network, changes,
                 true);

  auto const& gaps = own.loading.record.gaps;
  page.add("Convergence", "",
           report::lines({"round", "gap, as a power of ten"},
                         std::vector<double>(std::from_range, std::views::iota(1UZ, gaps.size() + 1)),
                         {{"gap", {std::from_range, gaps | std::views::transform([](double gap) {
                                                      return std::log10(std::max(gap, 1e-16));
                                                    })}}}));
  auto const filled = [&](std::size_t link) { return own.load_of(link).flow * own.load_of(link).inverse_capacity; };
  std::vector order(std::from_range, std::views::iota(0UZ, own.listed_links));
  std::ranges::stable_sort(order, std::greater{}, filled);
  order.resize(std::min<std::size_t>(order.size(), 10));
  page.add("The fullest links", "",
           report::bars("flow over capacity", {std::from_range, order | std::views::transform([&](auto link) {
                                                                  return ends_of(own, link).first + " to " +
                                                                         ends_of(own, link).second;
                                                                })},
                        std::vector(std::from_range, order | std::views::transform(filled))));
  if (counts.empty()) return;
  auto const column = [&](char const* name) {
    return std::vector(std::from_range,
                       counts | std::views::transform([&](json const& row) { return row[name].get<double>(); }));
  };
  page.add("Flows against counts", "",
           report::scatter({"counted, passenger cars", "modelled, passenger cars"}, column("count"), column("flow")));
  std::vector<json> worst(counts.begin(), counts.end());
  std::ranges::stable_sort(worst, std::greater{}, [](json const& row) { return row["geh"].get<double>(); });
  worst.resize(std::min<std::size_t>(worst.size(), 15));
  page.add("The counts that fit worst", "A GEH below 5 is a good fit.", report::table(worst));
}

}  // namespace tripcast::commands
