#include <algorithm>
#include <cmath>
#include <format>
#include <map>
#include <ranges>

#include "core/statistics.h"
#include "core/text.h"
#include "io/format_library.h"
#include "io/network_file.h"
#include "io/table_reader.h"

namespace tripcast::io {
namespace {

struct length_unit {
  char const* name;
  double metres;
};
constexpr std::array<length_unit, 4> length_units{
    {{"miles", 1609.344}, {"kilometres", 1000}, {"metres", 1}, {"feet", 0.3048}}};

struct gmns_units {
  std::optional<length_unit> length;
  std::optional<double> metres_an_hour;
  std::string crs;
};

role maybe(char const* name, value_kind kind, std::vector<std::string> others = {}, id_pool* pool = nullptr) {
  return role{name, kind, std::move(others), pool}.optional().or_blank();
}

gmns_units read_units(std::filesystem::path const& path, session& reading) {
  if (!std::filesystem::exists(path)) return {};
  id_pool words;
  table_reader rows({path.string()},
                    {maybe("long_length", value_kind::id, {}, &words), maybe("speed", value_kind::id, {}, &words),
                     maybe("crs", value_kind::id, {}, &words)},
                    reading);
  if (!rows.next()) return {};
  auto const word = [&](std::size_t i) {
    return rows.has(i) && rows.ids(i)[0] != no_id ? lower_case(words[rows.ids(i)[0]]) : "";
  };
  auto const unit_in = [&](std::string const& text) -> std::optional<length_unit> {
    if (text.empty()) return std::nullopt;
    if (text.starts_with("mi") || text == "mph") return length_units[0];
    if (text.starts_with('k')) return length_units[1];
    if (text == "m" || text.starts_with("met") || text == "m/s") return length_units[2];
    if (text.starts_with('f')) return length_units[3];
    throw input_error(path.string(), "the unit " + in_quotes(text) + " is not known",
                      "Use mile, km, meter or foot, and mph or kph.");
  };
  return {unit_in(word(0)), unit_in(word(1)).transform([&](length_unit one) {
            return one.metres * (word(1).ends_with('s') && word(1).contains('/') ? 3600 : 1);
          }),
          word(2)};
}

// The stated one, unless the nodes' places show that it is another.
length_unit true_length_unit(geo::road_network const& network, std::optional<length_unit> stated,
                             std::string const& file, run_context& context) {
  std::vector<double> metres_each;
  for (auto const& link : network.links) {
    auto const &from = network.nodes[link.from], &to = network.nodes[link.to];
    double const ratio = geo::metres_between({from.y, from.x}, {to.y, to.x}) / link.length;
    if (network.has_degrees && !std::isnan(from.x + to.x) && ratio > 0 && std::isfinite(ratio))
      metres_each.push_back(ratio);
  }
  if (metres_each.empty() && stated) return *stated;
  double const measured = median(metres_each);
  auto const fits = [&](length_unit one) { return one.metres > 0.9 * measured && one.metres < 1.45 * measured; };
  auto const* const found = std::ranges::find_if(length_units, fits);
  if (stated && (fits(*stated) ||
                 (found == length_units.end() && stated->metres > measured / 2 && stated->metres < 3 * measured)))
    return *stated;
  if (found == length_units.end())
    throw input_error(file, "the unit of its lengths is not known, or does not fit the nodes' places",
                      "State long_length and crs in config.csv, or give each link a free_flow_time in minutes.");
  if (stated)
    context.warn(std::format("{}: config.csv says that lengths are in {}, but the nodes' places show {}, which is used",
                             file, stated->name, found->name));
  return *found;
}

// B and the power, by link type.
std::map<std::string, std::pair<double, double>> read_link_types(std::filesystem::path const& path, session& reading) {
  std::map<std::string, std::pair<double, double>> curves;
  if (!std::filesystem::exists(path)) return curves;
  id_pool names;
  table_reader rows({path.string()},
                    {{"link_type", value_kind::id, {}, &names},
                     maybe("alpha", value_kind::number),
                     maybe("beta", value_kind::number)},
                    reading);
  while (rows.has(1) && rows.has(2) && rows.next()) {
    for (std::size_t i = 0; i < rows.size(); ++i)
      curves[names[rows.ids(0)[i]]] = {or_else(rows.numbers(1)[i], 0.15), or_else(rows.numbers(2)[i], 4.0)};
  }
  return curves;
}

// A row with fewer than two nodes: a footer, or a link that has lost one.
struct loose_row {
  std::string place, end;
  std::size_t links_before;
};

}  // namespace

geo::road_network read_gmns(std::filesystem::path const& links, std::filesystem::path const& nodes, session& reading) {
  enum { from, to, directed, length, speed, time, lane_capacity, lanes, capacity, b, power, toll, kind };
  geo::road_network network;
  id_pool kinds, ends;
  table_reader rows(
      {links.string()},
      {role{"from_node_id", value_kind::id, {"from"}, &ends}.or_blank(),
       role{"to_node_id", value_kind::id, {"to"}, &ends}.or_blank(), maybe("directed", value_kind::truth),
       maybe("length", value_kind::number), maybe("free_speed", value_kind::number),
       maybe("free_flow_time", value_kind::number, {"vdf_fftt1", "vdf_fftt"}), maybe("capacity", value_kind::number),
       maybe("lanes", value_kind::number), maybe("vdf_cap1", value_kind::number),
       maybe("vdf_alpha1", value_kind::number, {"vdf_alpha", "alpha"}),
       maybe("vdf_beta1", value_kind::number, {"vdf_beta", "beta"}), maybe("toll", value_kind::number),
       maybe("facility_type", value_kind::id, {}, &kinds)},
      reading);
  auto const units = read_units(links.parent_path() / "config.csv", reading);
  auto const curves = read_link_types(links.parent_path() / "link_types.csv", reading);
  std::vector<double> speeds;  // NaN where the time is given
  std::vector<loose_row> loose;
  while (rows.next()) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      auto const number = [&](std::size_t column, double otherwise) {
        return rows.has(column) ? or_else(rows.numbers(column)[i], otherwise) : otherwise;
      };
      if (auto const tail = rows.ids(from)[i], head = rows.ids(to)[i]; tail == no_id || head == no_id) {
        bool const is_empty = tail == head && std::isnan(number(length, number(time, no_number)));
        if (is_empty) --rows.log().rows;
        if (!is_empty)
          loose.push_back({rows.place_of(i), tail == head ? "" : ends[std::min(tail, head)], network.links.size()});
        continue;
      }
      auto const curve =
          rows.has(kind) && rows.ids(kind)[i] != no_id ? curves.find(kinds[rows.ids(kind)[i]]) : curves.end();
      auto const usual = curve != curves.end() ? curve->second : std::pair(0.15, 4.0);
      bool const is_timed = number(time, -1) >= 0;
      geo::road_network::link one{network.node_ids.add(ends[rows.ids(from)[i]]),
                                  network.node_ids.add(ends[rows.ids(to)[i]]),
                                  is_timed ? number(time, 0) : number(length, no_number) / number(speed, no_number),
                                  number(capacity, number(lane_capacity, no_number) * number(lanes, 1)),
                                  number(b, usual.first),
                                  number(power, usual.second),
                                  number(length, 0),
                                  number(toll, 0)};
      require_sound_link(one, [&] { return rows.place_of(i); });
      for (int way = 0; way < (number(directed, 1) != 0 ? 1 : 2); ++way, std::swap(one.from, one.to))
        network.links.push_back(one), speeds.push_back(is_timed ? no_number : number(speed, 0));
    }
  }
  // A lost link would quietly send its traffic elsewhere.
  if (rows.checked_log().dropped_rows() > 0)
    throw input_error(links.string(), rows.log().describe_dropped(), "Mend or remove those rows.");
  for (auto const& [place, end, links_before] : loose) {
    if (links_before < network.links.size() || network.node_ids.find(end) != no_id)
      throw input_error(place, "the link lacks a node", "Give it both, or remove the row.");
    rows.log().drop("a footer", 1, place);
  }
  rows.finish();
  network.nodes.resize(network.node_ids.size());
  if (!nodes.empty()) read_node_table(nodes, network, reading);
  // Only an EPSG code is taken, since other descriptions may name files.
  auto const code = units.crs.substr(units.crs.starts_with("epsg:") ? 5 : 0);
  if (is_digits(code) && code.size() <= 6 && code != "4326") formats().move_to_degrees(network, std::stoi(code));
  if (std::ranges::all_of(speeds, [](double one) { return std::isnan(one); })) return network;
  auto const unit = true_length_unit(network, units.length, links.string(), reading.context);
  double const metres_an_hour =
      units.metres_an_hour.value_or(unit.metres == 1000 || unit.metres == 1 ? 1000 : length_units[0].metres);
  for (auto&& [link, own_speed] : std::views::zip(network.links, speeds)) {
    if (!std::isnan(own_speed)) link.free_time *= 60 * unit.metres / metres_an_hour;
    link.length *= unit.metres / units.length.value_or(unit).metres;
  }
  return network;
}

}  // namespace tripcast::io
