// libFuzzer's way into the parsers that we wrote. TRIPCAST_FUZZ names one, and seeds/ has its samples.
// A refusal is a sound answer; any other exception, and anything that a sanitizer sees, is a finding.

#include <cstdlib>
#include <filesystem>
#include <map>

#include "core/files.h"
#include "core/text.h"
#include "eta/live/tracker.h"
#include "io/counts/count_file.h"
#include "io/gtfs.h"
#include "io/matrix_file.h"
#include "io/network_file.h"

namespace tripcast {
namespace {

namespace fs = std::filesystem;

void counts_from(std::string_view bytes, io::session& files) {
  write_text("input.csv", bytes);
  io::read_counts<float>({"input.csv"}, {}, files);
}

void tntp_from(std::string_view bytes, io::session& files) {
  write_text("input.tntp", bytes);
  bytes.contains("Origin") ? void(io::read_matrix("input.tntp", files))
                           : void(io::read_tntp_network("input.tntp", files.context));
}

// The files come one after another, each after a line such as `@stops.txt`.
geo::timetable feed_from(std::string_view bytes, run_context& context) {
  fs::remove_all("feed");
  fs::create_directory("feed");
  for (auto const& part : split(bytes, '@')) {
    auto const name = part.substr(0, part.find('\n'));
    if (name.size() < 30 && name.ends_with(".txt") && !name.contains('/'))
      write_text("feed" / fs::path(name), part.substr(name.size()) + "\n");
  }
  return io::read_gtfs("feed", context);
}

void gtfs_from(std::string_view bytes, io::session& files) {
  auto const feed = feed_from(bytes, files.context);
  eta::route_lines const lines(feed, 30, files.context);
}

void model_from(std::string_view bytes, io::session& /*files*/) { parse_model(bytes, "input", ""); }

void posted_from(std::string_view bytes, io::session& files) {
  static auto const feed = [&] {
    std::string text(4096, '\0');
    text.resize(
        binary_file(TRIPCAST_SOURCE_DIR "/tests/fuzz/seeds/gtfs/feed.txt", "rb").read(text.data(), text.size()));
    return feed_from(text, files.context);
  }();
  static eta::route_lines const lines(feed, 30, files.context);
  static auto const unfitted = eta::model::unfitted(feed.timezone);
  constexpr std::uint32_t now = 1'741'003'500;
  auto const positions = io::parse_positions(bytes, bytes.starts_with('['));
  if (!positions) return;
  eta::tracker fleet(feed, lines, unfitted, {});
  fleet.add(*positions, now, files.context);
  fleet.outlooks(now);
}

}  // namespace
}  // namespace tripcast

extern "C" int LLVMFuzzerTestOneInput(char const* bytes, std::size_t size) {
  using namespace tripcast;
  static auto* const parse = std::map<std::string, decltype(&counts_from)>{
      {"counts", counts_from},
      {"tntp", tntp_from},
      {"gtfs", gtfs_from},
      {"model", model_from},
      {"posted", posted_from}}.at(std::getenv("TRIPCAST_FUZZ"));
  static run_context context;
  static io::session files({}, context);
  context.threads = 1;
  context.inputs.clear(), context.warnings.clear();
  try {
    parse({bytes, size}, files);
  } catch (error const& failure) {
    if (failure.kind() == fault::bug) throw;
  }
  return 0;
}
