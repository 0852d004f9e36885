#include "commands/metro/network_change.h"

#include <algorithm>

#include "commands/metro/inputs.h"
#include "core/text.h"

namespace tripcast::commands {
namespace {

// By its id or else its name; no_id if it is neither.
id_index station_called(std::string const& word, metro::network const& network) {
  if (auto const found = network.stations.find(word); found != no_id) return found;
  std::vector<std::string> ids;
  for (auto const& [id, name] : std::views::zip(network.stations.names(), network.names)) {
    if (lower_case(name) == lower_case(word)) ids.push_back(id);
  }
  if (ids.size() > 1)
    throw call_error("several stations are called " + in_quotes(word), "Use one of the ids " + listed(ids) + ".");
  return ids.empty() ? no_id : network.stations.find(ids[0]);
}

// Returns the new links, on the stations of `before`, to which it adds theirs.
metro::network read_new_links(metro::network& before, call const& job) {
  auto const path = job.args.text("new-links");
  auto const added = read_bare_network(path, job);
  std::vector<std::string> ids = added.stations.names();
  std::size_t known = 0;
  for (auto& id : ids) {
    if (auto const found = station_called(id, before); found != no_id) id = before.stations[found], ++known;
  }
  if (known == 0)
    throw input_error(path, "none of its stations is in --links",
                      "Call stations by their ids, or by their names in --stations.");
  for (std::size_t i = 0; i < ids.size(); ++i) {
    if (before.stations.add(ids[i]) == before.names.size())
      before.names.push_back(added.names[i]), before.places.push_back(added.places[i]);
  }
  before.tidy();
  metro::network changes{before.stations, added.lines, added.links};
  for (auto& link : changes.links)
    link.from = before.stations.find(ids[link.from]), link.to = before.stations.find(ids[link.to]);
  // One end may be an id, and the other the same station's name.
  auto const loops = std::erase_if(changes.links, [](auto const& link) { return link.from == link.to; });
  if (changes.links.empty())
    throw input_error(path, "its links lead from stations to themselves", "Check their ids and names.");
  if (loops > 0)
    job.context.amend_last_input([&](input_log& log) { log.drop("link from a station to itself", loops); });
  return changes;
}

void add_links(network_change& plan, metro::network const& changes, call const& job) {
  auto& [before, after, closed] = plan;
  auto const is_changed = [&](auto const& link) { return has_link(changes, before, link); };
  auto const way = job.args.text("new-links-are");
  bool const is_whole = way == "whole" || (way == "auto" && 2 * std::ranges::count_if(before.links, is_changed) >
                                                                std::ssize(before.links));
  job.context.inputs.back().notes.emplace_back(is_whole ? "--new-links is taken as the whole new network"
                                                        : "--new-links is added to the network");
  std::erase_if(after.links, [&](auto const& link) { return is_whole || is_changed(link); });
  for (auto link : changes.links) {
    link.line = after.lines.add(changes.lines[link.line]);
    after.links.push_back(link);
  }
}

// Returns what was closed, by name.
std::string close_links(metro::network& network, std::string const& words) {
  auto const refusal = [&](std::string const& remedy) {
    return call_error("--close " + in_quotes(words) + " names no link", remedy);
  };
  std::vector<id_index> ends;
  for (auto const& word : station_called(words, network) != no_id ? std::vector{words} : split(words, ':')) {
    if (ends.emplace_back(station_called(word, network)) == no_id)
      throw refusal("Give a station's id or name, or two neighbours as FROM:TO." + suggestion(word, network.names));
  }
  if (ends.size() > 2) throw refusal("Give one station, or two neighbours as FROM:TO.");
  std::vector<std::string> neighbours;
  for (auto const other : network.neighbours()[ends[0]]) neighbours.push_back(network.stations[other]);
  auto const count = std::erase_if(network.links, [&](auto const& link) {
    return ends.size() == 2 ? std::minmax(link.from, link.to) == std::minmax(ends[0], ends[1])
                            : link.from == ends[0] || link.to == ends[0];
  });
  if (count == 0)
    throw refusal(neighbours.empty()
                      ? "That station has none left."
                      : "The neighbours of " + network.stations[ends[0]] + " are " + listed(neighbours) + ".");
  return network.names[ends[0]] + (ends.size() == 2 ? " to " + network.names[ends[1]] : "");
}

}  // namespace

bool has_link(metro::network const& within, metro::network const& of, metro::network::link const& link) {
  return std::ranges::any_of(within.links, [&](auto const& one) {
    return std::minmax(one.from, one.to) == std::minmax(link.from, link.to) &&
           within.lines[one.line] == of.lines[link.line];
  });
}

network_change read_network_change(call const& job) {
  if (!job.args.has("new-links") && !job.args.has("close"))
    throw call_error("nothing is changed", "Give --new-links or --close.");
  network_change plan{read_bare_network(job.args.text("links"), job)};
  auto const table = given_stations(job);
  describe_stations(plan.before, table);
  auto const changes = job.args.has("new-links") ? read_new_links(plan.before, job) : metro::network();
  describe_stations(plan.before, table);  // the new ones too
  plan.after = plan.before;
  if (!changes.links.empty()) add_links(plan, changes, job);
  for (auto const& words : job.args.all("close")) plan.closed.push_back(close_links(plan.after, words));
  plan.after.tidy();
  return plan;
}

}  // namespace tripcast::commands
