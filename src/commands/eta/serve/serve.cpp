#include <algorithm>
#include <cstdlib>
#include <format>

#include "commands/eta/commands.h"
#include "commands/eta/inputs.h"
#include "commands/eta/serve/engine.h"
#include "core/text.h"

namespace tripcast::commands {
namespace {

std::string from_environment(char const* name) {
  char const* const value = std::getenv(name);
  return value != nullptr ? value : "";
}

io::fetch_request feed_request(arguments const& args) {
  io::fetch_request request{.url = args.text("feed"), .most_seconds = std::max(args.whole_number("poll"), 3)};
  if (args.has("feed") && !request.url.starts_with("http://") && !request.url.starts_with("https://"))
    throw call_error("--feed is not an http or https address", "For a file, use --replay.");
  for (auto const& line : split(from_environment("TRIPCAST_FEED_HEADERS"), '\n')) {
    if (trimmed(line).empty()) continue;
    if (!line.contains(':'))
      throw call_error("a line of TRIPCAST_FEED_HEADERS has no colon", "Write each as Name: value.");
    request.headers.emplace_back(trimmed(line));
  }
  return request;
}

result run_serve(call const& job) {
  auto const& args = job.args;
  auto const token = from_environment("TRIPCAST_POST_TOKEN");
  if (args.has("feed") && args.has("replay")) throw call_error("--feed and --replay are both given", "Give one.");
  if (!args.has("feed") && !args.has("replay") && token.empty())
    throw call_error("no positions would come", "Give --feed or --replay, or set TRIPCAST_POST_TOKEN and post them.");
  if (!args.has("replay") && (args.has("from") || args.has("to")))
    throw call_error("--from and --to are for --replay", "Leave them out.");
  auto const request = feed_request(args);

  serve::noticeboard board;
  serve::engine engine(job, board);
  auto const source = args.has("replay") ? serve::replay_source(engine.feed(), engine.resumed_at(), job)
                                         : std::make_unique<serve::live_source>(request, args.whole_number("poll"),
                                                                                args.whole_number("expire"));
  while (!board.health.load()) engine.step(*source);
  serve::answers answers(board, dynamic_cast<serve::live_source*>(source.get()), token);
  io::http_server const server({.host = args.text("host"),
                                .port = args.whole_number("port"),
                                .most_connections = static_cast<std::size_t>(args.number("max-connections")),
                                .refuse = std::bind_front(&serve::answers::refuse, &answers),
                                .answer = std::bind_front(&serve::answers::answer, &answers)});
  auto const host = args.text("host");
  job.context.tell(std::format("serving on http://{}:{}/ until Ctrl-C", host.contains(':') ? "[" + host + "]" : host,
                               server.port()));
  try {
    for (;; job.context.check_stop()) engine.step(*source);
  } catch (error const& failure) {
    if (failure.kind() != fault::interrupted) throw;
  }
  json summary{{"finding", "Stopped."}, {"positions", board.health.load()->fates}};
  return {{}, [summary] { return summary; }};
}

}  // namespace

command eta_serve() {
  auto model = input("model", "a model from `eta fit`; without one, it learns from the timetable on");
  model.is_required = false;
  auto host = text_option("host", "ADDRESS", "where to listen; 0.0.0.0 opens it to other machines");
  host.default_value = "127.0.0.1";
  return {
      .tool = "eta",
      .verb = "serve",
      .brief = "Serve live arrival forecasts as GTFS-Realtime, as JSON and on a map",
      .details =
          "Headers for --feed, such as an API key, come from TRIPCAST_FEED_HEADERS, one to a line. With "
          "TRIPCAST_POST_TOKEN set, positions may be posted. A feed or model is loaded again when its file changes.",
      .options = {model, gtfs_option().required(),
                  text_option("feed", "URL", "a GTFS-Realtime VehiclePositions feed to poll"),
                  whole_option("poll", "seconds between polls", "10", 1, 600),
                  path_option("replay", "positions to replay instead, as for `eta arrivals`").repeated(),
                  number_option("speed", "how many times faster than life to replay", "1", 0.01, 1e9),
                  text_option("from", "INSTANT", "where the replay starts"),
                  text_option("to", "INSTANT", "where the replay stops its clock"),
                  text_option("data", "DIR",
                              "for the daily arrivals and the state (default: tripcast-live; none in a replay)"),
                  host, whole_option("port", "the port; 0 takes any free one", "8080", 0, 65535),
                  whole_option("expire", "seconds of silence after which a vehicle's forecasts are withdrawn", "90", 1,
                               900),
                  whole_option("max-vehicles", "how many vehicles to follow at most", "50000", 1, 1e6),
                  whole_option("max-connections", "how many clients may be connected at once", "1000", 1, 1e6),
                  radius_option()},
      .run = run_serve,
      .writes_own_files = true};
}

}  // namespace tripcast::commands
