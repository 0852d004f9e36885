#include "commands/od/inputs.h"

#include <algorithm>
#include <format>
#include <ranges>

#include "commands/options.h"
#include "core/files.h"
#include "core/text.h"
#include "io/holidays.h"
#include "io/zones_file.h"
#include "od/source_record.h"

namespace tripcast::commands {
namespace {

std::vector<std::string> const absent_names{"auto", "zero", "outage"};

od::values read_cells(io::loaded_matrix loaded, od::city_data const& city, run_context& context) {
  io::place_on_zones(loaded, city.zones->ids);
  auto trips = od::by_cell(loaded.matrix, *city.cells, loaded.log);
  if (std::ranges::all_of(trips, [](float value) { return value == 0; })) {
    throw input_error(loaded.log.file, "it has no trips in the cells that are modelled",
                      "Check the file, and --within.");
  }
  if (city.cells->hours() > 1 && !loaded.matrix.is_hourly)
    loaded.log.notes.emplace_back("it has no hours, so it is spread over the day");
  context.record(loaded.log);
  return trips;
}

void override_settings(source_settings& settings, call const& job) {
  auto const& args = job.args;
  if (args.has("holidays") || args.has("weekend")) {
    auto days = calendar_of(job);
    if (!args.has("holidays")) days.holidays = settings.sensors.days.holidays;
    settings.sensors.days = std::move(days);
  }
  if (args.has("boundary-metres")) settings.sensors.boundary_metres = args.number("boundary-metres");
  settings.absent.resize(args.all("sensors").size(), od::absent_rows::automatic);
  auto const& words = args.all("absent");
  if (words.size() > 1 && words.size() != settings.absent.size()) {
    throw call_error("--absent is given neither once nor once for each --sensors",
                     "Use `auto` for the sources to leave as they are.");
  }
  for (std::size_t i = 0; i < settings.absent.size() && !words.empty(); ++i) {
    settings.absent[i] =
        static_cast<od::absent_rows>(std::ranges::find(absent_names, words[i % words.size()]) - absent_names.begin());
  }
}

od::values read_sensor_source(std::size_t index, od::city_data const& city, geo::zone_locator const& locator,
                              source_settings& settings, call const& job) {
  auto [counts, log] = read_sensor_counts(job.args.all("sensors")[index], job);
  auto const [first, last] = std::ranges::minmax(counts.readings | std::views::join);
  io::warn_if_uncovered(settings.sensors.days, day_of(first.time), day_of(last.time), job.context);
  settings.sensors.absent = settings.absent[index];
  auto [hourly, absent] = od::mean_working_day(std::move(counts), *city.zones, locator, settings.sensors, log);
  settings.absent[index] = absent;
  job.context.record(log);
  if (settings.hours > 1) return hourly;
  od::values daily(city.zones->size());
  for (std::size_t i = 0; i < hourly.size(); ++i) daily[i / hours_per_day] += hourly[i];
  return daily;
}

}  // namespace

option zones_option() {
  return path_option("zones", "polygons or points with a `zone` id, in any GIS format, or a table with zone, lat, lon");
}

option centre_option() {
  return text_option("centre", "IDS|PROPERTY=VALUE",
                     "the zones that the report calls the centre (default: the 5% that draw most trips)");
}

std::shared_ptr<geo::zones const> read_zones(call const& job) {
  return job.args.has("zones") ? std::make_shared<geo::zones const>(io::read_zones(job.args.text("zones"), job.files))
                               : nullptr;
}

trip_matrix read_matrix_on(geo::zones const& city, std::string const& path, call const& job) {
  auto loaded = io::read_matrix(path, job.files);
  io::place_on_zones(loaded, city.ids);
  job.context.record(loaded.log);
  return std::move(loaded.matrix);
}

std::vector<option> source_options() {
  auto absent =
      choice_option(
          "absent",
          "what a slot with no row means, for all --sensors or for each in turn (default: told from the counts)",
          absent_names)
          .repeated();
  absent.default_value.clear();
  return std::vector{
             zones_option().required(),
             path_option("probe", "a matrix of a sample of the trips, such as `od matrix` makes from GPS").repeated(),
             path_option("sensors", "one source of counts: sensor, lat, lon, time, count").repeated(),
             path_option("sensor-positions", "sensor, lat, lon, for counts that have no positions").repeated(),
             absent,
             number_option("boundary-metres", "a sensor this near a boundary is split by population (default: 30)", "",
                           0, 10'000),
             centre_option()} +
         calendar_options();
}

std::vector<option> survey_options() {
  return std::vector{
             input("truth", "the surveyed matrix: origin, destination, [hour,] trips, or any format of `od convert`")} +
         source_options() +
         std::vector{
             path_option("unknown", "what the survey did not cover: origins, or origin, destination, hour"),
             text_option("within", "PROPERTY", "model only the pairs of zones that share this property's value"),
             text_option("attributes", "A,B,...",
                         "the zone attributes to use, or `none` (default: every numeric property)"),
             whole_option("restarts", "train a network this often, and keep the best on validation", "1", 1, 100)};
}

void save(source_settings const& settings, model_file& file) {
  std::vector<std::string> absent;
  absent.reserve(settings.absent.size());
  for (auto const rule : settings.absent) absent.push_back(absent_names.at(static_cast<std::size_t>(rule)));
  file.header["options"] = {{"hours", settings.hours},
                            {"within", settings.within},
                            {"boundary_metres", settings.sensors.boundary_metres},
                            {"absent", absent},
                            {"weekend", settings.sensors.days.weekend.to_ulong()}};
  std::vector<epoch_day> holidays;
  holidays.reserve(settings.sensors.days.holidays.size());
  for (auto const& [day, name] : settings.sensors.days.holidays) holidays.push_back(day);
  file.put("holidays", holidays);
}

source_settings load_source_settings(model_file const& file) {
  auto const& options = file.header.at("options");
  source_settings settings{options.at("hours"), options.at("within"), od::fitted_attributes(file)};
  model_file::check(settings.hours == 1 || settings.hours == hours_per_day, "hours");
  settings.sensors.boundary_metres = options.at("boundary_metres");
  settings.sensors.days.weekend = options.at("weekend").get<unsigned>();
  for (auto const day : file.get<epoch_day>("holidays")) settings.sensors.days.holidays[day];
  for (auto const& rule : options.at("absent"))
    settings.absent.push_back(rule == "zero" ? od::absent_rows::zero : od::absent_rows::outage);
  return settings;
}

od::city_data read_sources(std::shared_ptr<geo::zones const> zones, source_settings& settings, call const& job) {
  override_settings(settings, job);
  auto const groups = settings.within.empty() ? std::vector<std::string>{} : geo::property(*zones, settings.within);
  auto const cells = std::make_shared<od::cell_space const>(*zones, groups, settings.hours);
  od::city_data city{std::move(zones), cells};
  city.attributes = od::zone_attributes(*city.zones, settings.attributes, job.context);
  for (auto const& path : job.args.all("probe")) {
    city.probes.push_back({bare_name(path), read_cells(io::read_matrix(path, job.files), city, job.context)});
  }
  if (!job.args.has("sensors")) return city;
  geo::zone_locator const locator(*city.zones);
  for (std::size_t i = 0; i < job.args.all("sensors").size(); ++i) {
    city.sensors.push_back(
        {bare_name(job.args.all("sensors")[i]), read_sensor_source(i, city, locator, settings, job)});
  }
  return city;
}

surveyed_city read_surveyed_city(call const& job) {
  auto const zones = read_zones(job);
  auto loaded = io::read_matrix(job.args.text("truth"), job.files);
  surveyed_city data{{loaded.matrix.hours(), job.args.text("within")}};
  if (!job.args.has("attributes")) {
    for (auto const& [name, numbers] : zones->attributes) {
      if (header_key(name) != header_key(data.settings.within)) data.settings.attributes.push_back(name);
    }
  } else if (job.args.text("attributes") != "none") {
    data.settings.attributes = split(job.args.text("attributes"), ',');
  }
  data.city = read_sources(zones, data.settings, job);
  data.truth = {read_cells(std::move(loaded), data.city, job.context),
                std::vector<std::uint8_t>(data.city.cells->size(), 1)};
  if (job.args.has("unknown")) hide_unknown(job.args.text("unknown"), data, job);
  return data;
}

}  // namespace tripcast::commands
