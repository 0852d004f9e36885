#include "commands/demo.h"

#include <algorithm>
#include <utility>

#include "city/detectors.h"
#include "city/metro_system.h"
#include "city/phones.h"
#include "city/road_system.h"
#include "commands/options.h"
#include "core/files.h"
#include "core/text.h"
#include "io/table_writer.h"
#include "report/charts.h"

namespace tripcast::commands {
namespace {

namespace fs = std::filesystem;

constexpr char const* label = "Simulated city";
constexpr char const* marker = "SIMULATED.txt";

void write_table(table_stream rows, fs::path const& path, io::session& files) {
  staged_file file(path);
  io::write_table(rows, file.path(), files);
  file.commit();
}

void write_whole(fs::path const& path, std::string_view text) {
  staged_file file(path);
  write_text(file.path(), text);
  file.commit();
}

// Quoted for a shell, if it needs to be.
std::string shell_word(std::string const& word) {
  if (std::ranges::all_of(
          word, [](char c) { return is_letter(c) || is_digit(c) || std::string_view("-_./=,:").contains(c); }))
    return word;
  std::string quoted = "'";
  for (char const c : word) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + "'";
}

// Runs commands in the demo's folder, and keeps them as a user would type them there.
class story {
 public:
  using words = std::vector<std::pair<std::string, std::string>>;

  story(fs::path folder, call const& job) : folder_(std::move(folder)), job_(job) {}

  // A step with no `title` has no report, and is listed with the next one.
  void run(std::string const& name, words given, std::string const& title = "", std::string const& report = "") {
    if (!title.empty()) given.insert(given.end(), {{"report", report}, {"title", label}});
    if (job_.context.seed != 0) given.emplace_back("seed", std::to_string(job_.context.seed));
    auto const& chosen = command_named(name);
    option_values values;
    std::string line = "tripcast " + name;
    for (auto const& [key, value] : given) {
      auto const& declared = *std::ranges::find(chosen.options, key, &option::name);
      bool const is_file = (declared.type == value_type::input_path && key != "holidays") ||
                           declared.type == value_type::output_table || key == "out" || key == "report";
      values[key].push_back(is_file ? (folder_ / value).string() : value);
      line += (declared.is_positional ? " " : " --" + key + " ") + shell_word(value);
    }
    run_context context;
    context.threads = job_.context.threads;
    context.stop_requested = job_.context.stop_requested;
    context.on_progress = job_.context.on_progress;
    auto const summary = execute(chosen, std::move(values), context);
    lines.push_back(line);
    waiting_.push_back(line);
    if (!title.empty()) links.push_back({title, report, summary.at("finding"), std::exchange(waiting_, {})});
  }

  std::vector<std::string> lines;
  std::vector<report::link> links;

 private:
  fs::path folder_;
  call const& job_;
  std::vector<std::string> waiting_;
};

void tell_od(city::simulated_city const& city, fs::path const& folder, story& steps, io::session& files) {
  write_od_inputs(city, folder, ".csv", files);
  city::phones const phones(city, 5);
  auto const add_phone = [&](table& batch, std::size_t device) {
    std::vector<city::phone_fix> fixes;
    std::vector<city::phone_trip> trips;
    phones.simulate(static_cast<id_index>(device), fixes, trips);
    city::add_fixes(batch, fixes);
  };
  write_table({city::fix_columns(), 800, add_phone}, folder / "gps.csv", files);

  std::pair<std::string, std::string> const zones{"zones", "zones.geojson"};
  steps.run("od trips", {{"gps", "gps.csv"}, zones, {"out", "trips.csv"}}, "From GPS to trips", "od-trips.html");
  steps.run("od matrix", {{"trips", "trips.csv"}, {"days", "weekdays"}, {"out", "probe.csv"}});
  auto const with_sources = [&](story::words given) {
    given.insert(given.begin() + 1, {zones,
                                     {"probe", "probe.csv"},
                                     {"sensors", "cameras.csv"},
                                     {"sensors", "loops.csv"},
                                     {"sensors", "metro_entries.csv"},
                                     {"sensors", "metro_exits.csv"}});
    return given;
  };
  steps.run("od fit", with_sources({{"truth", "survey.csv"}, {"out", "od.model"}}));
  steps.run("od predict", with_sources({{"model", "od.model"}, {"out", "matrix.csv"}}), "The hourly matrix",
            "od-matrix.html");
  steps.run("od evaluate",
            with_sources({{"truth", "survey.csv"}, {"method", "auto"}, {"method", "gravity"}, {"method", "lightgbm"}}),
            "How far to trust it", "od-evaluate.html");
}

void tell_counts(fs::path const& folder, story& steps, io::session& files) {
  write_table(city::detectors(24, 731, 60, files.context.seed).counts(), folder / "counts.csv", files);
  std::pair<std::string, std::string> const counts{"counts", "counts.csv"},
      holidays{"holidays", city::detectors::region};
  steps.run("counts patterns",
            {counts, holidays, {"out", "days.csv"}, {"factors", "factors.csv"}, {"faults", "faults.csv"}},
            "The road network's kinds of day", "counts-patterns.html");
  steps.run("counts fit", {counts, holidays, {"out", "counts.model"}});
  steps.run("counts predict",
            {{"model", "counts.model"}, {"from", "2025-01-01"}, {"to", "2025-06-30"}, {"out", "forecast.csv"}},
            "Every detector, half a year ahead", "counts-forecast.html");
  steps.run("counts evaluate", {counts, holidays}, "How far to trust the forecasts", "counts-evaluate.html");
}

void tell_metro(fs::path const& folder, story& steps, io::session& files) {
  city::metro_system const metro(3, 5, files.context.seed);
  write_table(metro.stations(), folder / "stations.csv", files);
  write_table(metro.links(), folder / "links.csv", files);
  write_table(metro.ring_links(), folder / "ring.csv", files);
  write_table(metro.taps(4000, 7), folder / "taps.csv", files);
  write_table(metro.flows(21, 30), folder / "metro_flows.csv", files);
  std::pair<std::string, std::string> const flows{"od", "metro_flows.csv"}, links{"links", "links.csv"},
      stations{"stations", "stations.csv"};
  steps.run("metro chain", {{"taps", "taps.csv"}, stations, {"out", "metro_trips.csv"}, {"flows", "chained_flows.csv"}},
            "From entry taps to trips", "metro-chain.html");
  steps.run("metro stations", {flows, links, stations, {"out", "station_use.csv"}}, "How each station is used",
            "metro-stations.html");
  steps.run("metro what-if", {flows, links, stations, {"new-links", "ring.csv"}, {"out", "changes.csv"}},
            "What a ring line would change", "metro-what-if.html");
  steps.run("metro fit", {flows, {"out", "metro.model"}});
  steps.run("metro predict", {{"model", "metro.model"}, flows, {"out", "next_flows.csv"}});
  steps.run("metro evaluate", {flows}, "Forecasts of the metro's flows", "metro-evaluate.html");
}

void tell_eta(fs::path const& folder, story& steps, io::session& files) {
  write_bus_inputs(city::bus_system(2, files.context.seed), 4, folder, ".csv", files);
  std::pair<std::string, std::string> const arrivals{"arrivals", "arrivals.csv"}, feed{"gtfs", "gtfs"};
  steps.run("eta arrivals", {{"positions", "positions.csv"}, feed, {"out", "arrivals.csv"}});
  steps.run("eta fit", {arrivals, feed, {"out", "eta.model"}});
  steps.run("eta predict", {{"model", "eta.model"}, arrivals, {"from", "2025-03-06T22:00"}, {"out", "etas.csv"}});
  steps.run("eta evaluate", {arrivals, feed, {"method", "auto"}, {"method", "history"}, {"method", "lstm"}},
            "When the bus will come", "eta-evaluate.html");
}

void tell_choice(fs::path const& folder, story& steps, io::session& files) {
  write_table(city::route_survey(300, 3, files.context.seed), folder / "interviews.csv", files);
  auto roads = city::road_grid(13, 600, city::simulated_city::middle, files.context.seed);
  fs::create_directory(folder / "roads");
  write_whole(folder / "roads/config.csv", "long_length,speed,crs\nkm,kph,4326\n");
  write_table(city::node_table(roads), folder / "roads/node.csv", files);
  write_table(city::link_table(roads), folder / "roads/link.csv", files);
  city::add_flyover(roads);
  write_table(city::link_table(roads), folder / "roads/flyover.csv", files);
  std::pair<std::string, std::string> const choices{"choices", "interviews.csv"},
      attributes{"attributes", "time,congestion,environment"};
  steps.run("choice fit", {choices, attributes, {"method", "anfis"}, {"out", "choice.model"}},
            "Why drivers take the route that they do", "choice-rules.html");
  steps.run("choice evaluate", {choices, attributes}, "How far to trust the rules", "choice-evaluate.html");
  steps.run("choice what-if", {{"model", "choice.model"}, choices, {"change", "B:time=-20%"}},
            "If route B were quicker", "choice-what-if.html");
  steps.run("assign",
            {{"network", "roads"},
             {"demand", "matrix.csv"},
             {"hour", "8"},
             {"occupancy", "1.3"},
             {"zones", "zones.geojson"},
             {"choice", "choice.model"},
             {"new-network", "roads/flyover.csv"},
             {"out", "link_flows.csv"}},
            "The morning's traffic, and a flyover", "assign.html");
}

result run_demo(call const& job) {
  fs::path const folder = job.args.text("out");
  std::error_code failure;
  if (fs::exists(folder, failure) && !fs::exists(folder / marker, failure) &&
      !(fs::is_directory(folder) && fs::is_empty(folder))) {
    throw call_error(folder.string() + " holds files that the demo might overwrite",
                     "Give --out a new or empty folder.");
  }
  if (fs::create_directories(folder, failure); failure)
    throw input_error(folder.string(), "cannot be created (" + failure.message() + ")", "Choose another --out.");
  write_whole(folder / marker,
              "Everything in this folder is simulated. `tripcast demo` wrote it, and overwrites it when run again.\n");

  city::simulated_city const city(49, job.context.seed);
  story steps(folder, job);
  tell_od(city, folder, steps, job.files);
  tell_choice(folder, steps, job.files);
  tell_counts(folder, steps, job.files);
  tell_metro(folder, steps, job.files);
  tell_eta(folder, steps, job.files);

  report::page index{"demo", "Every tool, run on a simulated city. No figure here describes a real place.", label};
  index.add("Reports", "The input files are in this folder too. Run any command there to repeat its step.",
            report::links(steps.links));
  write_whole(folder / "index.html", report::to_html(index));
  json summary{
      {"finding", "Ran these commands on a simulated city, in " + folder.string() + "."},
      {"commands", steps.lines},
      {"live", "tripcast eta serve eta.model --gtfs gtfs --replay positions.csv --from 2025-03-06T07:30 --speed 10"},
      {"next", "Open " + fs::absolute(folder / "index.html").string()}};
  return {{}, [summary] { return summary; }};
}

}  // namespace

void write_od_inputs(city::simulated_city const& city, fs::path const& folder, std::string const& extension,
                     io::session& files) {
  write_whole(folder / "zones.geojson", to_text(city::zones_as_geojson(city.zones())));
  write_table(long_table(city::survey(city, 5)), folder / ("survey" + extension), files);
  for (auto const& [name, kind] : {std::pair{"cameras", city::sensor_kind::cameras},
                                   {"loops", city::sensor_kind::loops},
                                   {"metro_entries", city::sensor_kind::metro_entries},
                                   {"metro_exits", city::sensor_kind::metro_exits}}) {
    write_table(city::sensor_counts(city, kind), folder / (name + extension), files);
  }
}

void write_bus_inputs(city::bus_system const& buses, int days, fs::path const& folder, std::string const& extension,
                      io::session& files) {
  fs::create_directory(folder / "gtfs");
  for (auto const& [name, text] : buses.feed()) write_whole(folder / "gtfs" / name, text);
  write_table(buses.positions(days), folder / ("positions" + extension), files);
}

command demo() {
  auto out = text_option("out", "DIR", "the folder for the inputs, outputs and reports");
  out.default_value = "tripcast-demo";
  return {"demo",
          "",
          "Run every tool on a simulated city",
          "Writes the city's input files, runs each tool on them, and links the reports from index.html.",
          {out},
          {},
          run_demo,
          true};
}

}  // namespace tripcast::commands
