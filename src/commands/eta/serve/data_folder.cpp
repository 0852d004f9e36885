#include "commands/eta/serve/data_folder.h"

#include <format>
#include <map>

#include "core/files.h"
#include "io/append_file.h"
#include "io/csv_text.h"
#include "io/gtfs.h"

namespace tripcast::commands::serve {
namespace {

std::string instant_text(std::uint32_t time) { return time != 0 ? time_text(time).replace(10, 1, "T") + "Z" : ""; }

std::filesystem::path created(std::filesystem::path folder) {
  std::filesystem::create_directories(folder);
  return folder;
}

}  // namespace

data_folder::data_folder(std::filesystem::path path)
    : path_(created(std::move(path))), lock_(path_, folder_lock::if_taken::give_up) {
  if (lock_.is_held()) return;
  if (lock_.failure() != std::errc::operation_would_block)
    throw std::filesystem::filesystem_error("cannot be opened", path_, lock_.failure());
  throw call_error("another server is writing to " + path_.string(), "Stop it, or give this one its own --data.");
}

void data_folder::append(std::span<eta::observed_call const> calls, geo::timetable const& feed) const {
  std::map<epoch_day, std::string> lines;
  for (auto const& one : calls) {
    auto const& trip = feed.trips[one.trip];
    auto const& call = trip.calls[one.call];
    std::format_to(std::back_inserter(lines[one.day]), "{},{},{},{},{},{},{},{},{},{},{:d},{}\n", date_text(one.day),
                   io::csv_field(feed.trip_ids[one.trip]), io::csv_field(feed.route_ids[trip.route]),
                   io::csv_field(one.vehicle), call.sequence, io::csv_field(feed.stop_ids[call.stop]),
                   instant_text(one.call > 0 ? one.time : 0), instant_text(one.call == 0 ? one.time : 0),
                   instant_text(one.due), instant_text(one.known), call.is_timepoint,
                   one.start_time != eta::no_start ? io::service_time_text(one.start_time) : "");
  }
  for (auto const& [day, text] : lines) {
    io::append_lines(path_ / ("arrivals-" + date_text(day) + ".csv"),
                     "service_date,trip_id,route_id,vehicle_id,stop_sequence,stop_id,arrival,departure,"
                     "scheduled_arrival,known_at,timepoint,start_time\n",
                     text);
  }
}

void data_folder::save(model_file const& state) const {
  // The lock makes one name safe, and a crash then leaves no litter behind.
  write_model(state, path_ / ".state");
  std::filesystem::rename(path_ / ".state", path_ / "state");
}

std::optional<model_file> data_folder::saved_state(run_context& context) const {
  if (!std::filesystem::exists(path_ / "state")) return std::nullopt;
  try {
    return read_model(path_ / "state", state_kind);
  } catch (error const&) {
    context.warn((path_ / "state").string() + " cannot be read, so the server starts afresh");
    return std::nullopt;
  }
}

}  // namespace tripcast::commands::serve
