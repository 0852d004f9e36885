#include "commands/eta/serve/answers.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "core/text.h"
#include "io/gtfs.h"

extern "C" char const tripcast_asset_style[], tripcast_asset_live_page[], tripcast_asset_live_script[],
    tripcast_asset_openapi[];

namespace tripcast::commands::serve {
namespace {

constexpr std::string_view json_type = "application/json", protobuf_type = "application/x-protobuf";
constexpr std::size_t board_rows = 10;

io::http_response json_answer(json const& value, int code = 200) { return {code, json_type, share(to_text(value))}; }

// Takes as long wherever the first difference is.
bool is_same_secret(std::string_view given, std::string_view secret) {
  auto differences = given.size() ^ secret.size();
  for (auto const [a, b] : std::views::zip(given, secret)) differences |= static_cast<unsigned char>(a ^ b);
  return differences == 0;
}

void add_times(json& entry, snapshot const& moment, eta::outlook const& run, std::size_t call) {
  auto const& trip = moment.city->feed.trips[run.trip];
  entry["stop_id"] = moment.city->feed.stop_ids[trip.calls[call].stop];
  entry["stop_sequence"] = trip.calls[call].sequence;
  entry["scheduled"] = run.origin + eta::due_seconds(trip, call);
  entry["arrival"] = run.calls[call].arrival;
  entry["low"] = run.calls[call].low;
  entry["high"] = run.calls[call].high;
}

json stop_board(snapshot const& moment, id_index stop) {
  auto visits = moment.visits[stop];
  auto const shown = std::min(board_rows, visits.size());
  std::ranges::partial_sort(visits, visits.begin() + static_cast<std::ptrdiff_t>(shown), {}, [&](snapshot::visit one) {
    return std::pair(moment.runs[one.run].calls[one.call].arrival, one.run);
  });
  json arrivals = json::array();
  for (auto const [run, call] : visits | std::views::take(shown)) {
    auto& entry = arrivals.emplace_back(moment.city->describe(moment.runs[run]));
    add_times(entry, moment, moment.runs[run], call);
    entry["ends_here"] = call + 1 == moment.runs[run].calls.size();
  }
  return {{"time", moment.now},
          {"stop_id", moment.city->feed.stop_ids[stop]},
          {"name", moment.city->feed.stops[stop].name},
          {"arrivals", std::move(arrivals)}};
}

io::http_response trip_answer(snapshot const& moment, std::string const& id) {
  auto const& feed = moment.city->feed;
  auto const trip = feed.trip_ids.find(id);
  if (trip == no_id) return io::http_error(404, "the feed has no trip " + in_quotes(id));
  json runs = json::array();
  for (auto const& run : moment.runs) {
    if (run.trip != trip || run.state == eta::outlook::stage::left) continue;
    auto& entry = runs.emplace_back(moment.city->describe(run));
    entry["service_date"] = date_text(run.day);
    entry["start_time"] = run.start_time != eta::no_start ? json(io::service_time_text(run.start_time)) : json();
    entry["is_next_trip"] = run.state == eta::outlook::stage::next_trip;
    auto& stops = entry["stops"] = json::array();
    for (auto call = run.next; call < run.calls.size(); ++call)
      add_times(stops.emplace_back(json{{"name", feed.stops[feed.trips[trip].calls[call].stop].name}}), moment, run,
                call);
  }
  return json_answer({{"time", moment.now}, {"trip_id", id}, {"runs", std::move(runs)}});
}

}  // namespace

answers::answers(noticeboard const& board, live_source* inbox, std::string token)
    : board_(board),
      inbox_(inbox),
      token_(std::move(token)),
      files_{{"/", {200, "text/html; charset=utf-8", share(tripcast_asset_live_page)}},
             {"/live.js", {200, "text/javascript; charset=utf-8", share(tripcast_asset_live_script)}},
             {"/page.css", {200, "text/css", share(tripcast_asset_style)}},
             {"/openapi.json", {200, json_type, share(tripcast_asset_openapi)}}} {}

std::optional<io::http_response> answers::refuse(io::http_request const& request) const {
  if (request.method != "POST" || request.path != "/positions")
    return io::http_error(405, "only POST /positions takes a body; everything else is GET");
  if (inbox_ == nullptr) return io::http_error(403, "a replay takes no positions");
  if (token_.empty()) return io::http_error(403, "POST is off; start the server with TRIPCAST_POST_TOKEN set");
  if (!is_same_secret(request.authorization, "Bearer " + token_))
    return io::http_error(403, "send the server's token as `Authorization: Bearer TOKEN`");
  return std::nullopt;
}

io::http_response answers::post(io::http_request const& request) const {
  if (auto refusal = refuse(request)) return *refusal;
  auto positions = io::parse_positions(request.body, lower_case(request.content_type).starts_with(json_type));
  if (!positions) return io::http_error(400, "the body " + positions.error());
  auto const count = positions->size();
  if (!inbox_->post(std::move(*positions))) return io::http_error(429, "too many positions are waiting; try again");
  return json_answer({{"received", count}}, 202);
}

io::http_response answers::stop(std::shared_ptr<snapshot const> const& moment, std::string const& id) {
  auto const index = moment->city->feed.stop_ids.find(id);
  if (index == no_id) return io::http_error(404, "the feed has no stop " + in_quotes(id));
  if (boards_of_.lock() != moment) boards_of_ = moment, boards_.assign(moment->visits.size(), nullptr);
  if (!boards_[index]) boards_[index] = share(to_text(stop_board(*moment, index)));
  return {200, json_type, boards_[index]};
}

io::http_response answers::answer(io::http_request const& request) {
  if (request.method != "GET" && request.method != "HEAD") return post(request);
  auto const path = request.path;
  auto const moment = board_.forecasts.load();
  if (path.starts_with("/stops/")) return stop(moment, io::unescaped(path.substr(7)));
  if (path.starts_with("/trips/")) return trip_answer(*moment, io::unescaped(path.substr(7)));
  if (path == "/trip-updates.pb") return {200, protobuf_type, moment->trip_updates};
  if (path == "/vehicle-positions.pb") return {200, protobuf_type, moment->vehicle_positions};
  if (path == "/vehicles") return {200, json_type, moment->vehicles};
  if (path == "/network") return {200, json_type, moment->city->description};
  if (path == "/metrics") return {200, "text/plain; version=0.0.4", share(board_.health.load()->metrics())};
  if (path == "/health") {
    auto const health = board_.health.load()->health();
    return json_answer(health, health["status"] == "down" ? 503 : 200);
  }
  auto const file = files_.find(path);
  return file != files_.end() ? file->second : io::http_error(404, "there is no such path; /openapi.json lists them");
}

}  // namespace tripcast::commands::serve
