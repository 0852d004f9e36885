#include "eta/link_history.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/statistics.h"

namespace tripcast::eta {
namespace {

constexpr float most_delay = 1800;

float delay_of(run_table::call const& call) {
  return call.time != 0 && call.due != 0 ? std::clamp(seconds_from(call.due, call.time), -most_delay, most_delay)
                                         : std::nanf("");
}

// A breakdown should not become part of what is usual, so times count up to a bound.
float bounded(float seconds, float usual) { return std::min(seconds, usual + 10 * std::sqrt(usual + 30)); }

// The mean of the delays near the lower quartile. That is where the timetable holds vehicles back; above it, chance
// does.
float unhindered_delay(std::vector<float>& delays) {
  float const low = quantile(delays, 0.25);
  running_mean mean;
  for (float const delay : delays) mean.add(std::clamp(delay, low - 60, low + 60));
  return static_cast<float>(or_else(mean.value(), 0.0));
}

// A sum over a bin and, less and less, its neighbours in the day.
float around(std::size_t bin, auto const& value_of) {
  auto const near = [&](std::size_t step) { return value_of(bin - bin % 48 + (bin + step) % 48); };
  return near(0) + 0.6F * (near(1) + near(47)) + 0.2F * (near(2) + near(46));
}

}  // namespace

// The link's mean, drawn towards the timetable, times the network's pace, and then the link's own times at that hour.
float link_history::usual(id_index link, float planned, std::size_t bin) const {
  float const prior = planned >= 0 && planned <= longest_link_seconds ? planned : typical_;
  if (link == no_id) return prior;
  auto const& own = links_[link];
  tally const nearby{around(bin, [&](std::size_t i) { return own.by_bin[i].sum; }),
                     around(bin, [&](std::size_t i) { return own.by_bin[i].count; })};
  return nearby.toward(own.time.toward(prior, 0.5F) * pace_[bin], 15);
}

// visit(call, the history's link, bin, usual time)
void link_history::each_call(run_table const& table, run_table::run const& run, binding& bound,
                             auto const& visit) const {
  auto const calls = table.calls_of(run);
  auto const earliest =
      std::ranges::min_element(calls, {}, [](auto const& one) { return one.known - 1; });  // 0 goes last
  if (earliest->known == 0 && earliest->due == 0) return;
  double time = earliest->time;
  std::size_t const kind = std::max(0, weekday_of(run.day) - 4);
  for (auto call = calls.begin(); call != calls.end(); ++call) {
    auto const link = call->link == no_id ? no_id : bound.links[call->link];
    std::size_t const bin =
        48 * kind + second_of_day(bound.clock.to_local(call->due != 0 ? call->due : std::llround(time))) / 1800;
    float const seconds =
        call->link == no_id
            ? 0
            : usual(link, call->due != 0 && call[-1].due != 0 ? seconds_from(call[-1].due, call->due) : -1, bin);
    if (call > earliest) time += links_.empty() ? typical_ : seconds;
    visit(run.first + (call - calls.begin()), link, bin, seconds);
  }
}

void link_history::learn_trips(auto const& each_used_call, run_table const& table) {
  struct gathered {
    trip_record record;
    std::vector<float> delays;
  };
  std::vector<std::vector<gathered>> by_trip(table.trips.size());
  std::vector<std::vector<float>> link_delays(links_.size());
  each_used_call([&](run_table::run const& run, std::size_t call, id_index link, std::size_t, float seconds) {
    float const delay = delay_of(table.calls[call]);
    if (link != no_id && !std::isnan(delay)) link_delays[link].push_back(delay);
    if (link == no_id || run.start != no_id) return;
    auto& calls = by_trip[run.trip];
    calls.resize(std::max(calls.size(), run.end - run.first), {{run.trip, no_id}});
    auto& own = calls[call - run.first];
    if (own.record.link != link) own = {{run.trip, link}};
    if (!std::isnan(table.took(call))) own.record.excess.add(bounded(table.took(call), seconds) - seconds);
    if (!std::isnan(delay)) own.delays.push_back(delay);
  });
  auto const tally_of = [](std::vector<float>& delays, float weight) {
    float const count = weight * static_cast<float>(delays.size());
    return tally{count * unhindered_delay(delays), count};
  };
  for (auto&& [link, delays] : std::views::zip(links_, link_delays)) link.delay = tally_of(delays, 1);
  for (auto& calls : by_trip) {
    std::ranges::stable_sort(calls, {}, [](gathered const& one) { return one.record.link; });
    for (auto& [record, delays] : calls) {
      // A low quantile of a few days is weak evidence.
      if (record.excess.count > 1) quirks_.emplace_back(record).delay = tally_of(delays, 0.33F);
    }
  }
}

link_history::link_history(run_table const& table, std::function<bool(std::size_t)> const& is_used)
    : stops_(table.stops), trips_(table.trips) {
  for (auto const& [from, to] : table.links) links_.push_back({from, to});
  auto same = bind(table);
  auto const each_used_call = [&](auto const& visit) {
    for (std::size_t i = 0; i < table.runs.size(); ++i) {
      if (is_used(i)) each_call(table, table.runs[i], same, std::bind_front(visit, std::cref(table.runs[i])));
    }
  };
  tally all;
  for (std::size_t i = 0; i < table.runs.size(); ++i) {
    for (auto call = table.runs[i].first + 1; call < table.runs[i].end && is_used(i); ++call) {
      auto& link = links_[table.calls[call].link];
      if (float const took = table.took(call); !std::isnan(took)) link.time.add(took);
    }
  }
  for (auto const& link : links_) {
    if (link.time.count > 0) all.add(link.time.sum / link.time.count);
  }
  typical_ = all.toward(typical_, 0.1F);

  for (int pass = 0; pass < 2; ++pass) {  // the second bounds the times by the hour's own usual time
    std::array<tally, bins> paces{};
    auto binned = links_;
    for (auto& link : binned) link.time = {}, link.by_bin = {};
    each_used_call([&](run_table::run const&, std::size_t call, id_index link, std::size_t bin, float seconds) {
      if (std::isnan(table.took(call))) return;
      for (auto* own : {&binned[link].time, &binned[link].by_bin[bin]}) own->add(bounded(table.took(call), seconds));
      paces.at(bin).sum += bounded(table.took(call), seconds), paces.at(bin).count += links_[link].time.toward(0, 0);
    });
    links_ = std::move(binned);
    for (std::size_t bin = 0; bin < bins; ++bin)
      pace_[bin] = tally{
          around(bin, [&](auto i) { return paces.at(i).sum; }), around(bin, [&](auto i) {
            return paces.at(i).count;
          })}.toward(1, 5000);
  }

  learn_trips(each_used_call, table);
}

link_history::link_history(model_file const& file)
    : stops_(file.header.at("stops").get<std::vector<std::string>>()),
      trips_(file.header.at("trips").get<std::vector<std::string>>()),
      typical_(file.header.at("typical_seconds")),
      links_(file.get<link_record>("links")),
      quirks_(file.get<trip_record>("quirks")),
      pace_(file.get<float>("pace", bins)) {}

void link_history::save(model_file& file) const {
  file.header.update({{"stops", stops_.names()},
                      {"trips", quirks_.empty() ? std::vector<std::string>() : trips_.names()},
                      {"typical_seconds", typical_}});
  file.put("links", links_);
  file.put("quirks", quirks_);
  file.put("pace", pace_);
}

link_history::binding link_history::bind(run_table const& table) const {
  auto const stops = table.stops.positions_in(stops_);
  std::map<std::pair<id_index, id_index>, id_index> known;
  for (id_index link = 0; link < links_.size(); ++link) known[{links_[link].from, links_[link].to}] = link;
  binding bound{{}, table.trips.positions_in(trips_), local_clock(table.timezone)};
  for (auto const& [from, to] : table.links) {
    auto const found = known.find({stops[from], stops[to]});
    bound.links.push_back(found != known.end() ? found->second : no_id);
  }
  return bound;
}

void link_history::expect_run(run_table const& table, run_table::run const& run, binding& bound,
                              std::vector<expectation>& by_call) const {
  by_call.resize(table.calls.size());
  auto const own = std::ranges::equal_range(quirks_, bound.trips[run.trip], {}, &trip_record::trip);
  each_call(table, run, bound, [&](std::size_t call, id_index link, std::size_t, float seconds) {
    auto& expected = by_call[call] = {seconds, 0, link != no_id ? links_[link].delay.toward(0, 2) : 0};
    auto const quirk = std::ranges::lower_bound(own, link, {}, &trip_record::link);
    if (quirk != own.end() && quirk->link == link)
      expected = {seconds, quirk->excess.toward(0, 2.5F), quirk->delay.toward(expected.delay, 2)};
  });
}

void link_history::expect(run_table const& table, std::function<bool(std::size_t)> const& is_wanted,
                          std::vector<expectation>& by_call) const {
  auto bound = bind(table);
  by_call.resize(table.calls.size());
  for (std::size_t i = 0; i < table.runs.size(); ++i) {
    if (is_wanted(i)) expect_run(table, table.runs[i], bound, by_call);
  }
}

}  // namespace tripcast::eta
