#include <format>

#include "commands/od/commands.h"
#include "commands/od/inputs.h"
#include "commands/od/trip_records.h"
#include "commands/options.h"
#include "core/text.h"
#include "io/table_reader.h"
#include "io/table_writer.h"
#include "od/trip_extraction.h"
#include "report/maps.h"

namespace tripcast::commands {
namespace {

// A flow is drawn only if this many devices travel it.
constexpr std::size_t least_devices_shown = 5;

struct extraction {
  std::shared_ptr<geo::zones const> zones;
  std::optional<od::trip_extractor> extractor;
  input_log log;
  bool has_instants = false;
};

enum gps_role { device, time, lat, lon, occupied };

od::trip_rules rules_of(arguments const& args, bool uses_flag) {
  return {.uses_flag = uses_flag,
          .stay_metres = args.number("stay-metres"),
          .stay_seconds = 60 * args.number("stay-minutes"),
          .gap_seconds = 60 * args.number("gap-minutes"),
          .least_seconds = 60 * args.number("min-minutes"),
          .most_seconds = 60 * (args.has("max-minutes") ? args.number("max-minutes")
                                : uses_flag             ? 120
                                                        : 720),
          .fastest_km_per_hour = args.number("max-speed")};
}

// Why a row cannot be a fix, or null.
char const* fault_of(geo::point place, epoch_seconds seconds, double flag) {
  if (!geo::is_on_earth(place)) return "position not on the earth";
  if (std::abs(place.lat) < 1e-6 && std::abs(place.lon) < 1e-6) return "position 0/0";
  if (seconds < seconds_per_day || seconds > std::numeric_limits<std::uint32_t>::max()) return "clock not set";
  return flag != 0 && flag != 1 ? "occupied is neither 0 nor 1" : nullptr;
}

void read_fixes(extraction& work, call const& job) {
  auto& extractor = work.extractor.emplace(*work.zones, job.context);
  std::vector<io::role> roles{traveller_role("device", &extractor.devices), io::time_role(io::value_kind::any_time),
                              io::latitude_role(), io::longitude_role()};
  auto const cut = job.args.text("cut");
  io::role const flag{"occupied", io::value_kind::truth, {"is_occupied", "hired"}};
  if (job.args.has("device-per-file")) roles[device] = {"device", io::value_kind::file_name, {}, &extractor.devices};
  if (cut != "stays") roles.push_back(cut == "flag" ? flag : flag.optional());
  io::table_reader rows(job.args.all("gps"), roles, job.files);
  extractor.rules = rules_of(job.args, cut != "stays" && rows.has(occupied));

  while (rows.next()) {
    auto const devices = rows.ids(device);
    auto const times = rows.times(time);
    auto const lats = rows.numbers(lat), lons = rows.numbers(lon),
               flags = extractor.rules.uses_flag ? rows.numbers(occupied) : std::span<double const>{};
    for (std::size_t i = 0; i < rows.size(); ++i) {
      double const is_occupied = flags.empty() ? 0 : flags[i];
      if (char const* const fault = fault_of({lats[i], lons[i]}, times[i], is_occupied)) {
        rows.log().drop(fault);
        continue;
      }
      extractor.add({devices[i], is_occupied != 0 ? 1U : 0U, static_cast<std::uint32_t>(times[i]),
                     od::fix::units(lats[i]), od::fix::units(lons[i])});
    }
  }
  work.log = rows.checked_log();
  work.has_instants = rows.has_instants();
  if (work.has_instants && job.args.has("timezone")) extractor.clock.emplace(job.args.text("timezone"));
  extractor.counts_flows = job.args.has("report");
}

table_stream trip_table(std::shared_ptr<extraction> const& work) {
  auto const time_type = work->has_instants ? column_type::instant : column_type::clock_time;
  table columns{text_column("device", work->extractor->devices.names()),
                {"start", time_type},
                {"end", time_type},
                {"o_lat"},
                {"o_lon"},
                {"d_lat"},
                {"d_lon"},
                text_column("origin", work->zones->ids.names()),
                text_column("destination", work->zones->ids.names())};
  return {std::move(columns), work->extractor->batches(), [work](table& batch, std::size_t index) {
            for (auto const& trip : work->extractor->take_batch(index)) {
              batch[0].add_id(trip.device);
              batch[1].integers.push_back(trip.start);
              batch[2].integers.push_back(trip.end);
              batch[3].numbers.push_back(trip.from.lat);
              batch[4].numbers.push_back(trip.from.lon);
              batch[5].numbers.push_back(trip.to.lat);
              batch[6].numbers.push_back(trip.to.lon);
              batch[7].add_id(trip.origin);
              batch[8].add_id(trip.destination);
            }
          }};
}

json summarise(extraction& work, run_context& context) {
  auto const& found = work.extractor->statistics();
  auto const& counts = found.counts;
  work.log.drop("repeated fix", counts.repeated);
  work.log.drop("second position at one time", counts.conflicting);
  work.log.drop("impossible jump", counts.jumps);
  if (found.trips > 0 && found.ends_inside == 0 && !context.part) {
    throw input_error(work.log.file, "no trip starts or ends in a zone",
                      "Check that lat and lon are not swapped, and that these are the city's zones.");
  }
  context.record(work.log);
  bool const uses_flag = work.extractor->rules.uses_flag;
  auto const kept = work.log.rows - work.log.dropped_rows();
  return {{"finding", std::format("Found {} of {} in {}, cut at {}; {} have both ends in a zone.",
                                  counted(found.trips, "trip"), counted(found.devices_with_trips, "device"),
                                  counted(kept, "fix"), uses_flag ? "the occupied flag" : "stays and gaps",
                                  readable(static_cast<double>(found.inside_zones)))},
          {"cut_at", uses_flag ? "flag" : "stays"},
          {"fixes_kept", kept},
          {"devices", work.extractor->devices.size()},
          {"trips", found.trips},
          {"trips_inside_zones", found.inside_zones},
          {"trips_left_out",
           {{"too_short", counts.too_short},
            {"too_long", counts.too_long},
            {"with_a_gap", counts.with_gap},
            {"going_nowhere", counts.going_nowhere}}},
          {"spilled_mb", work.extractor->spilled_bytes() >> 20},
          {"next", "`tripcast od matrix` turns the trips into a matrix."}};
}

void draw(extraction const& work, report::page& page) {
  auto const& found = work.extractor->statistics();
  std::vector<std::string> causes{"kept"};
  std::vector fixes{static_cast<double>(work.log.rows - work.log.dropped_rows())};
  for (auto const& [cause, tally] : work.log.dropped)
    causes.push_back(cause), fixes.push_back(static_cast<double>(tally.rows));
  bool const is_utc = work.has_instants && !work.extractor->clock;
  page.add("Fixes kept and dropped", "Each row of the input counts once.", report::bars("fixes", causes, fixes));
  page.add(
      "Trips by hour",
      is_utc ? "By start, in UTC; --timezone gives local hours." : "By the hour in which they start, over all days.",
      report::histogram({is_utc ? "hour (UTC)" : "hour of the day", "trips"}, 1, found.by_hour));
  page.add("Trip durations", "The last bar takes all longer trips.",
           report::histogram({"duration (minutes)", "trips"}, od::trip_statistics::step_minutes, found.by_duration));
  page.add("Trip lengths", "In a straight line. The last bar takes all longer trips.",
           report::histogram({"distance (km)", "trips"}, od::trip_statistics::step_km, found.by_length));
  page.add("The strongest flows",
           std::format("Between zone centres, over all days. A pair that fewer than {} devices travel is not shown.",
                       least_devices_shown),
           report::flow_map(*work.zones, "trips", found.strongest_flows(150, least_devices_shown)));
  auto const& counts = found.counts;
  std::vector<std::size_t> const outcomes{found.inside_zones, found.trips - found.inside_zones,
                                          counts.too_short,   counts.too_long,
                                          counts.with_gap,    counts.going_nowhere};
  page.add("Trips kept and left out", "A trip with an end outside the zones is written, with no zone there.",
           report::bars("trips",
                        {"inside the zones", "an end outside", "too short", "too long", "with a gap", "going nowhere"},
                        std::vector<double>(outcomes.begin(), outcomes.end())));
}

result run_trips(call const& job) {
  auto const work = std::make_shared<extraction>(read_zones(job));
  read_fixes(*work, job);
  return {trip_table(work), [work, job] { return summarise(*work, job.context); },
          [work](report::page& page) { draw(*work, page); }};
}

}  // namespace

command od_trips() {
  return {
      "od",
      "trips",
      "Cut GPS traces into trips between zones",
      "Cleans the fixes, cuts each device's trace at stays and gaps, or at the `occupied` flag, and places both ends "
      "in zones. "
      "Rows may come in any order, and a device may be spread over many files.",
      std::vector{input("gps", "files or quoted patterns with device, time, lat, lon and perhaps occupied").repeated(),
                  zones_option().required(),
                  choice_option("cut", "where to cut; auto takes the flag if there is such a column",
                                {"auto", "stays", "flag"}),
                  flag_option("device-per-file", "each file is one device, named after the file"),
                  number_option("stay-metres", "the radius of a stay", "200", 1, 100'000),
                  number_option("stay-minutes", "how long a stay lasts at least", "10", 0.1, 10'000),
                  number_option("gap-minutes", "no trip spans a longer silence", "10", 0.01, 1e6),
                  number_option("min-minutes", "the shortest trip", "1", 0, 1e6),
                  number_option("max-minutes", "the longest trip (default: 120 at the flag, 720 at stays)", "", 0, 1e6),
                  number_option("max-speed", "a step faster than this many km/h is a jump", "200", 1, 1e5),
                  out_option("the trips", io::table_extensions())} +
          report_options(),
      io::table_extensions(),
      run_trips};
}

}  // namespace tripcast::commands
