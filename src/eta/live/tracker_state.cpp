// What a tracker saves, keyed by the feed's own ids, so that it still fits when the feed has changed.

#include <algorithm>
#include <ranges>

#include "core/text.h"
#include "eta/live/tracker.h"
#include "io/gtfs.h"

namespace tripcast::eta {

void tracker::save(model_file& file) const {
  auto& last = file.header["vehicles"] = json::array();
  for (auto const& own : vehicles_) {
    if (own.run == no_run || own.view.updated == 0) continue;
    auto const& view = own.view;
    last.push_back({view.vehicle, feed_.trip_ids[view.trip], view.start_time, view.updated, view.place.lat,
                    view.place.lon, own.written});
  }
  auto const stops = join(feed_.stop_ids.names(), "\n");
  file.blobs["stops"].assign(stops.begin(), stops.end());
  file.put("links", std::vector(std::from_range, runs_.table.links | std::views::transform([](auto link) {
                                                   return std::array{link.first, link.second};
                                                 })));
  file.put("link_states", std::vector(std::from_range, runs_.links.link_states()));
}

void tracker::restore(model_file const& file, bool has_same_model, run_context const& context) {
  // Links remember their excess over one model's usual times, which means nothing to another.
  if (has_same_model) {
    auto const text = file.get<char>("stops");
    auto const stops = split({text.data(), text.size()}, '\n');
    auto const links = file.get<std::array<id_index, 2>>("links");
    auto const states = file.get<live_links::link_state>("link_states", links.size());
    for (auto const& [ends, state] : std::views::zip(links, states)) {
      auto const link =
          runs_.link_between(feed_.stop_ids.find(stops.at(ends[0])), feed_.stop_ids.find(stops.at(ends[1])));
      if (link != no_id) runs_.links.restore_link(link, state);
    }
  }
  auto const& last = file.header.at("vehicles");
  std::vector<io::vehicle_position> positions;
  for (auto const& one : last) {
    positions.push_back({one.at(0),
                         one.at(1),
                         "",
                         one.at(2) == no_start ? "" : io::service_time_text(one.at(2)),
                         one.at(3),
                         {one.at(4), one.at(5)}});
  }
  add(positions, file.header.at("now"), context);
  for (auto const& one : last) {
    auto const found = index_of_.find(one.at(0));
    if (found == index_of_.end()) continue;
    auto& own = vehicles_[found->second];
    own.written = std::min(one.at(6).get<std::size_t>(), own.view.calls.size());
  }
  fates.clear();
}

}  // namespace tripcast::eta
