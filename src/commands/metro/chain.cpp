#include <format>
#include <numeric>

#include "commands/metro/commands.h"
#include "commands/metro/inputs.h"
#include "core/json_table.h"
#include "core/parallel.h"
#include "core/text.h"
#include "io/table_reader.h"
#include "io/table_writer.h"
#include "io/time_text.h"
#include "metro/flow_expansion.h"
#include "report/charts.h"

namespace tripcast::commands {
namespace {

using io::role;
using io::value_kind;
using metro::tap;

constexpr std::size_t least_cards = 5;  // that a count of homes or workplaces may stand for

std::optional<tap::action> action_named(std::string const& name) {
  auto const key = header_key(name);
  if (key == "enter" || key == "entry" || key == "in" || key == "on" || key == "board" || key == "tapon" ||
      key == "checkin")
    return tap::action::board;
  if (key == "transferentrance" || key == "transfer") return tap::action::transfer;
  if (key == "exit" || key == "transferexit" || key == "out" || key == "off" || key == "tapoff" || key == "checkout")
    return tap::action::exit;
  return std::nullopt;
}

// Returns whether some tap ids are numbers.
bool read_taps(metro::tap_store& store, call const& job) {
  id_pool actions;
  enum { id, card, time, stop, line, action, riders };
  auto when = io::time_role(value_kind::local_time);
  when.other_names.emplace_back("event_timestamp");
  io::table_reader rows(
      job.args.all("taps"),
      {role{"tap", value_kind::serial, {"tap_id", "transaction_id"}, &store.tap_names}.optional(),
       traveller_role("card", &store.card_names).or_blank(), when,
       role{"stop", value_kind::id, {"stop_id", "station", "station_id"}, &store.stops}.or_blank(),
       role{"line", value_kind::id, {"line_id", "route", "route_id", "pattern_id"}, &store.lines}.optional().or_blank(),
       role{"action", value_kind::id, {"fare_action"}, &actions}.optional(),
       role{"riders", value_kind::number, {"num_riders"}}.optional().or_blank()},
      job.files);
  if (job.context.part) rows.require(id);
  std::vector<std::optional<tap::action>> meanings;
  std::int64_t row_number = 0;
  bool has_numbers = false;
  std::size_t no_stop = 0, no_card = 0;
  epoch_seconds step = seconds_per_day;
  while (rows.next()) {
    while (meanings.size() < actions.size()) meanings.push_back(action_named(actions[meanings.size()]));
    for (std::size_t i = 0; i < rows.size(); ++i) {
      auto const what = rows.has(action) ? meanings[rows.ids(action)[i]] : tap::action::board;
      double const people = rows.has(riders) && !std::isnan(rows.numbers(riders)[i]) ? rows.numbers(riders)[i] : 1;
      ++row_number;
      if (!what || !fits_32_bits(rows.times(time)[i]) || people < 0 || people > 1000) {
        rows.log().drop(!what ? "neither an entry nor an exit" : "impossible time or riders", 1,
                        !what ? actions[rows.ids(action)[i]] : "");
        continue;
      }
      tap const one{rows.has(id) ? rows.serials(id)[i] : row_number,
                    rows.serials(card)[i],
                    static_cast<std::uint32_t>(rows.times(time)[i]),
                    rows.ids(stop)[i],
                    rows.has(line) ? rows.ids(line)[i] : no_id,
                    static_cast<std::uint16_t>(people),
                    *what};
      has_numbers |= one.id >= 0;
      no_stop += one.stop == no_id ? 1 : 0, no_card += one.card == no_integer ? 1 : 0;
      if (step > 1) step = std::gcd(step, epoch_seconds{one.time});
      store.add(one);
    }
  }
  if (no_stop > 0) rows.log().notes.push_back(counted(no_stop, "tap") + " with no stop");
  if (no_card > 0) rows.log().notes.push_back(counted(no_card, "tap") + " with no card");
  if (job.args.has("flows") && row_number > 100 && step > slot_seconds_of(job.args.text("slot")))
    job.context.warn(
        std::format("the taps' times are rounded to {0} minutes, so some slots of --flows stay empty; give --slot {0}m",
                    step / 60));
  rows.finish();
  return has_numbers;
}

struct chain_job {
  metro::tap_store store;
  metro::network stations;
  std::optional<metro::flow_expansion> flows;
  std::array<double, metro::rule_names.size()> by_rule{};
  std::array<double, hours_per_day> by_hour{};
  double journeys = 0, companions = 0, exits = 0;
  std::vector<std::array<std::size_t, 2>> homes_and_work;  // by stop

  void add_rows(metro::chained_part const& part, table& batch) {
    for (std::size_t i = 0; i < part.taps.size(); ++i) {
      auto const& one = part.taps[i];
      auto const& trip = part.trips[i];
      if (one.what == tap::action::exit) {
        ++exits;
        continue;
      }
      ++by_rule.at(static_cast<std::size_t>(trip.rule)), ++by_hour.at(hour_of(one.time));
      journeys += trip.leg == 1 ? 1 : 0, companions += trip.is_companion ? 1 : 0;
      batch[0].integers.push_back(one.id < 0 ? -1 - one.id : one.id);
      batch[1].add_id(one.stop);
      batch[2].add_id(trip.destination);
      batch[3].integers.push_back(static_cast<int>(trip.rule));
      batch[4].numbers.push_back(std::rint(100 * trip.confidence) / 100.0);
      batch[5].integers.push_back(trip.leg);
    }
    for (auto const& card : part.homes_and_work) {
      for (std::size_t k = 0; k < 2; ++k) {
        if (card.at(k) != no_id) ++homes_and_work[card.at(k)].at(k);
      }
    }
    if (flows) flows->add(part);
  }

  json places() const {
    json rows = json::array();
    auto in_order = store.stops;
    in_order.sort();
    auto const shown = [](std::size_t cards) { return cards >= least_cards ? json(cards) : json(); };
    for (auto const& name : in_order.names()) {
      auto const [homes, work] = homes_and_work[store.stops.find(name)];
      if (std::max(homes, work) >= least_cards)
        rows.push_back({{"station", name}, {"homes", shown(homes)}, {"workplaces", shown(work)}});
    }
    return rows;
  }

  json summary() const {
    double const boardings = std::reduce(by_rule.begin(), by_rule.end()),
                 from_cards = boardings - by_rule[4] - by_rule[5];
    json rules = json::array();
    for (std::size_t i = 0; i < by_rule.size(); ++i)
      rules.push_back({{"rule", metro::rule_names.at(i)},
                       {"boardings", by_rule.at(i)},
                       {"per_cent", 100 * by_rule.at(i) / boardings}});
    json made{{"finding", std::format("Of {} boardings, {:.0f}% got a destination from their own card's taps and "
                                      "{:.0f}% from their stop's habits.",
                                      readable(boardings), 100 * from_cards / std::max(boardings, 1.0),
                                      100 * by_rule[4] / std::max(boardings, 1.0))},
              {"boardings", boardings},
              {"journeys", journeys},
              {"companions", companions},
              {"exit_taps", exits},
              {"rules", rules},
              {"next", flows ? "Give the flows to `tripcast metro stations` or `metro fit`."
                             : "--flows writes the table that `tripcast metro stations` and `metro fit` read."}};
    if (flows) made["riders_not_in_flows"] = flows->lost_riders;
    return made;
  }

  void draw(report::page& page) const {
    page.add("How destinations were found",
             "The rules, from the surest. Accuracy cannot be told without exit taps or a survey.",
             report::bars("boardings", {metro::rule_names.begin(), metro::rule_names.end()}, by_rule));
    page.add("Boardings by hour", "Over all days.", report::histogram({"hour of the day", "boardings"}, 1, by_hour));
    for (auto const* kind : {"homes", "workplaces"}) {
      std::vector<std::pair<double, std::string>> counts;
      for (auto const& row : places()) {
        auto const known = stations.stations.find(row["station"].get<std::string>());
        if (!row[kind].is_null())
          counts.emplace_back(row[kind], known != no_id ? stations.names[known] : row["station"].get<std::string>());
      }
      std::ranges::sort(counts, std::greater{});
      auto const top = counts | std::views::take(15);
      auto const names = top | std::views::values;
      auto const cards = top | std::views::keys;
      if (!counts.empty())
        page.add(std::format("Stations with the most {}", kind),
                 "Estimated from where cards start their days, and return from. Never fewer than five cards.",
                 report::bars("cards", {names.begin(), names.end()}, std::vector(cards.begin(), cards.end())));
    }
  }
};

result run_chain(call const& job) {
  auto const day_start = io::parse_clock(job.args.text("day-start"));
  if (!day_start)
    throw call_error("--day-start cannot be " + in_quotes(job.args.text("day-start")),
                     "Write a clock time such as 04:00.");
  int const slot_seconds = slot_seconds_of(job.args.text("slot"));
  metro::chain_settings const settings{*day_start, job.args.number("walk"),
                                       60 * job.args.whole_number("transfer-window")};
  std::shared_ptr<chain_job> const task(
      new chain_job{{settings, calendar_of(job), job.context}, read_station_table(job.args.text("stations"), job)});
  auto& store = task->store;
  store.stops = task->stations.stations;
  if (read_taps(store, job)) store.spell_tap_numbers();
  if (auto const unknown = std::span(store.stops.names()).subspan(task->stations.stations.size()); !unknown.empty()) {
    job.context.warn(std::format("{} not among the stations, so with no position: {}", counted(unknown.size(), "stop"),
                                 listed(unknown, 5)));
  }
  store.finish(task->stations.places);
  task->homes_and_work.resize(store.stops.size());
  if (job.args.has("flows"))
    task->flows.emplace(store, slot_seconds, job.args.text("flows-of") == "journeys", job.context);

  constexpr std::size_t together = 8;
  auto const add_parts = [task, job](table& batch, std::size_t group) {
    std::array<metro::chained_part, together> parts;
    parallel_for(job.context, together, [&](std::size_t i) { parts.at(i) = task->store.take(group * together + i); });
    for (auto const& part : parts) task->add_rows(part, batch);
  };
  table const columns{
      store.tap_names.size() > 0 ? text_column("tap", store.tap_names.names()) : column{"tap", column_type::integer},
      text_column("origin", store.stops.names()),
      text_column("destination", store.stops.names()),
      text_column("rule", {metro::rule_names.begin(), metro::rule_names.end()}),
      {"confidence"},
      {"leg", column_type::integer}};
  auto const places = [task] {
    return table_of(
        task->places(),
        {{"station", column_type::text}, {"homes", column_type::integer}, {"workplaces", column_type::integer}});
  };
  return {table_stream(columns, partition_count / together, add_parts),
          [task] { return task->summary(); },
          [task](report::page& page) { task->draw(page); },
          {{"flows", [task] { return task->flows->rows(); }}, {"places", places}}};
}

}  // namespace

command metro_chain() {
  auto day_start = text_option("day-start", "HH:MM", "when a service day begins"),
       slot = text_option("slot", "LENGTH", "the slots of --flows");
  day_start.default_value = "04:00", slot.default_value = "15m";
  return {"metro",
          "chain",
          "Infer where each boarding ended, from entry-only taps",
          "Taps are tap, card, time, stop and perhaps line, action (enter or exit) and riders, or TIDES "
          "fare_transactions. Writes tap, origin, destination, rule, confidence and leg, and no card.",
          std::vector{input("taps", "files or globs of taps").repeated(), station_table_option().required(), day_start,
                      number_option("walk", "the longest walk from a line's stop, in metres", "2000", 0, 50000),
                      whole_option("transfer-window", "minutes within which a boarding of another line is a transfer",
                                   "60", 0, 600)} +
              calendar_options() +
              std::vector{out_option("the trips", io::table_extensions()),
                          table_option("flows", "time, origin, destination, trips, expanded to all riders"), slot,
                          choice_option("flows-of", "what --flows counts", {"boardings", "journeys"}),
                          table_option("places", "each station's homes and workplaces")} +
              report_options(),
          io::table_extensions(),
          run_chain};
}

}  // namespace tripcast::commands
