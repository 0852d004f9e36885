#include "io/network_file.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <fstream>
#include <ranges>

#include "core/error.h"
#include "core/files.h"
#include "core/text.h"
#include "io/format_library.h"
#include "io/number_text.h"
#include "io/table_reader.h"
#include "io/zones_file.h"

namespace tripcast::io {
namespace {

void read_gis_nodes(std::filesystem::path const& path, geo::road_network& network, session& reading) {
  auto const list = formats().read_gis_zones(path, reading);
  role const id{"node_id", value_kind::id, {"node", "id"}};
  auto const column = find_column(list.property_names, id, path.string(), reading);
  if (!column) refuse_missing(id, list.property_names, path.string());
  for (auto const& one : list.records) {
    if (auto const node = network.node_ids.find(one.texts[*column]); node != no_id)
      network.nodes[node].x = one.centre.lon, network.nodes[node].y = one.centre.lat;
  }
  network.has_degrees = true;
}

}  // namespace

void require_sound_link(geo::road_network::link const& link, std::function<std::string()> const& place) {
  for (auto const& [name, value] : {std::pair{"free-flow time", link.free_time},
                                    {"capacity", link.capacity},
                                    {"B", link.b},
                                    {"power", link.power},
                                    {"length", link.length},
                                    {"toll", link.toll}}) {
    if (!(value >= 0 && value < 1e15))
      throw input_error(place(), std::format("the {} is missing or impossible", name), "Give a number of 0 or more.");
  }
  if (link.b * link.free_time > 0 && (link.capacity == 0 || link.power > 20 || (link.power > 0 && link.power < 1)))
    throw input_error(place(), "a link that can be congested needs a capacity above 0 and a power from 1 to 20",
                      "Give them, or remove the link.");
}

geo::road_network read_tntp_network(std::filesystem::path const& path, run_context& context) {
  text_file const text(path, context);
  std::ifstream lines(text.path());
  geo::road_network network;
  input_log log{path.string()};
  std::optional<double> stated_links, first_through;
  std::size_t line_number = 0;
  auto const place = [&] { return std::format("{}, line {}", log.file, line_number); };
  for (std::string whole; std::getline(lines, whole);) {
    if (++line_number == 1 && whole.starts_with("\uFEFF")) whole.erase(0, 3);
    auto line = lower_case(trimmed(whole.substr(0, whole.find_first_of("~;"))));
    auto const stated = [&] { return parse_number(trimmed(line.substr(line.find('>') + 1)), '.'); };
    if (line.starts_with("<number of links>")) stated_links = stated();
    if (line.starts_with("<number of zones>"))
      network.stated_zones = static_cast<std::size_t>(std::clamp(stated().value_or(0), 0.0, 1e9));
    if (line.starts_with("<first thru node>")) first_through = stated();
    if (line.empty() || line.starts_with('<')) continue;
    std::ranges::replace(line, '\t', ' ');
    auto words = split(line, ' ');
    std::erase(words, "");
    if (words.size() < 7 || !is_digits(words[0]) || !is_digits(words[1]))
      throw input_error(place(), "cannot read " + in_quotes(whole),
                        "A TNTP link is: tail, head, capacity, length, time, B, power, speed, toll. The network comes "
                        "before the demand.");
    auto const number = [&](std::size_t i) {
      return i >= words.size()        ? 0
             : words[i].contains(',') ? no_number
                                      : parse_number(words[i], '.').value_or(no_number);
    };
    network.links.push_back({network.node_ids.add(words[0]), network.node_ids.add(words[1]), number(4), number(2),
                             number(5), number(6), number(3), number(8)});
    require_sound_link(network.links.back(), place);
  }
  log.rows = network.links.size();
  log.require_rows();
  if (stated_links && *stated_links != static_cast<double>(log.rows))
    throw input_error(log.file, std::format("it has {}, but states {}", counted(log.rows, "link"), *stated_links),
                      "If the file is not cut off, correct its <NUMBER OF LINKS> line.");
  for (auto const& id : network.node_ids.names())
    network.nodes.push_back({.is_through = parse_number(id, '.') >= first_through});
  context.record(std::move(log));
  return network;
}

void read_node_table(std::filesystem::path const& path, geo::road_network& network, session& reading) {
  enum { id, x, y, zone, kind };
  auto const linked = network.node_ids.size();
  id_pool words;
  table_reader rows({path.string()},
                    {{"node_id", value_kind::id, {"node", "id"}, &network.node_ids},
                     role{"x_coord", value_kind::number, {"x", "lon", "longitude"}}.or_blank(),
                     role{"y_coord", value_kind::number, {"y", "lat", "latitude"}}.or_blank(),
                     role{"zone_id", value_kind::id, {}, &words}.optional().or_blank(),
                     role{"node_type", value_kind::id, {}, &words}.optional().or_blank()},
                    reading);
  while (rows.next()) {
    network.nodes.resize(network.node_ids.size());
    for (std::size_t i = 0; i < rows.size(); ++i) {
      auto const word = [&](std::size_t column) {
        return rows.has(column) && rows.ids(column)[i] != no_id ? words[rows.ids(column)[i]] : "";
      };
      auto& own = network.nodes[rows.ids(id)[i]];
      own = {rows.numbers(x)[i], rows.numbers(y)[i], word(zone),
             own.is_through && header_key(word(kind)) != "centroid"};
    }
  }
  rows.finish();
  network.has_degrees = std::ranges::none_of(network.nodes | std::views::take(linked), [](auto const& one) {
    return std::abs(one.x) > 180 || std::abs(one.y) > 90;
  });
}

geo::road_network read_network(std::filesystem::path const& path, std::filesystem::path const& nodes,
                               session& reading) {
  if (!extension_of(path).starts_with(".tntp")) {
    auto const links = std::filesystem::is_directory(path) ? path / "link.csv" : path;
    if (links != path && !std::filesystem::exists(links))
      throw input_error(path.string(), "this folder has no link.csv",
                        "Give a GMNS folder, or a TNTP network's own file.");
    return read_gmns(links,
                     nodes.empty() && std::filesystem::exists(links.parent_path() / "node.csv")
                         ? links.parent_path() / "node.csv"
                         : nodes,
                     reading);
  }
  auto network = read_tntp_network(path, reading.context);
  if (std::ranges::contains(std::array{".geojson", ".json", ".gpkg", ".shp"}, extension_of(nodes))) {
    read_gis_nodes(nodes, network, reading);
  } else if (!nodes.empty()) {
    read_node_table(nodes, network, reading);
  }
  auto const unplaced = std::ranges::count_if(network.nodes, [](auto const& one) { return std::isnan(one.x); });
  if (!nodes.empty() && unplaced > 0)
    reading.context.warn(
        std::format("{} gives no place to {} of the network", nodes.string(), counted(unplaced, "node")));
  return network;
}

}  // namespace tripcast::io
