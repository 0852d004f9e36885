#include "commands/options.h"

#include <algorithm>

#include "core/text.h"
#include "io/holidays.h"
#include "io/number_text.h"
#include "io/time_text.h"

namespace tripcast::commands {

option input(std::string name, std::string help) {
  auto shown = name;
  std::ranges::transform(shown, shown.begin(), [](char c) { return static_cast<char>(std::toupper(c)); });
  return {.name = std::move(name),
          .type = value_type::input_path,
          .value_name = shown,
          .help = std::move(help),
          .is_positional = true,
          .is_required = true};
}

option path_option(std::string name, std::string help) {
  return {std::move(name), value_type::input_path, "FILE", std::move(help)};
}

option table_option(std::string name, std::string const& what) {
  return {std::move(name), value_type::output_table, "FILE", "also write " + what};
}

option text_option(std::string name, std::string value_name, std::string help) {
  return {std::move(name), value_type::text, std::move(value_name), std::move(help)};
}

option number_option(std::string name, std::string help, std::string default_value, double least, double most) {
  return {std::move(name), value_type::number, "X", std::move(help), std::move(default_value), {}, least, most};
}

option whole_option(std::string name, std::string help, std::string default_value, double least, double most) {
  return {std::move(name), value_type::whole_number, "N", std::move(help), std::move(default_value), {}, least, most};
}

option choice_option(std::string name, std::string help, std::vector<std::string> choices) {
  return {std::move(name), value_type::choice, join(choices, "|"), std::move(help), choices[0], std::move(choices)};
}

option methods_option(std::vector<std::string> names) {
  auto method = choice_option("method", "a method to test (default: all)", std::move(names)).repeated();
  method.default_value.clear();
  return method;
}

option flag_option(std::string name, std::string help) {
  return {std::move(name), value_type::flag, "", std::move(help)};
}

option out_option(std::string const& what, std::vector<std::string> const& extensions) {
  return text_option("out", "FILE",
                     "where to write " + what + (extensions.empty() ? "" : " (" + listed(extensions) + ")"))
      .required();
}

std::vector<option> operator+(std::vector<option> first, std::vector<option> const& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

std::vector<option> report_options() {
  return {text_option("report", "FILE.html", "also write a self-contained page of charts"),
          text_option("title", "TEXT", "a label for the top of the report")};
}

std::vector<option> calendar_options() {
  return {{"holidays", value_type::input_path, "FILE|REGION",
           "a table (date, name), or a region code such as DE-NW, which also sets the weekend"},
          text_option("weekend", "DAYS", "the days off, as in thu,fri (default: the region's, or sat,sun)")};
}

calendar calendar_of(call const& job) {
  return io::read_calendar(job.args.text("holidays"), job.args.text("weekend"), job.files);
}

calendar calendar_of(call const& job, model_file const& model) {
  auto const& saved = model.header.at("calendar");
  calendar days{saved.at("weekend").get<unsigned>(), saved.at("holidays"), saved.at("first_year"),
                saved.at("last_year")};
  auto const given = calendar_of(job);
  // A table of holidays says nothing of the weekend.
  auto const weekend =
      job.args.has("weekend") || region_calendar(job.args.text("holidays")) ? given.weekend : days.weekend;
  if (job.args.has("holidays")) days = given;
  days.weekend = weekend;
  return days;
}

void save_calendar(calendar const& days, model_file& model) {
  model.header["calendar"] = {{"weekend", days.weekend.to_ulong()},
                              {"holidays", days.holidays},
                              {"first_year", days.first_year},
                              {"last_year", days.last_year}};
}

std::vector<option> general_options() {
  std::vector options{
      text_option("column", "ROLE=HEADER", "which column plays a role, by its header or its number from 1").repeated(),
      text_option("timezone", "ZONE", "the city's time zone, for Unix times and times with an offset"),
      text_option("date-format", "PATTERN", "how dates are written, as in %d/%m/%Y, where a file leaves it open"),
      choice_option("decimal", "the decimal mark, where a file leaves it open", {"auto", "point", "comma"}),
      text_option("sheet", "NAME", "the sheet of a workbook, or the layer of a GIS file, that has several"),
      text_option("omx", "NAME", "the matrix or lookup of an OMX file that has several").repeated(),
      whole_option("threads", "how many threads to use (default: one for each core)", "", 1, 1024),
      whole_option("seed", "the seed of all random choices", "0", 0, 4294967295),
      whole_option("memory", "megabytes of rows to hold before spilling to disk", "1024", 1, 1e7),
      text_option("temp-dir", "DIR", "where to spill (default: TMPDIR, or /tmp)"),
      flag_option("json", "print the summary as one JSON object")};
  for (auto& one : options) one.is_general = true;
  return options;
}

io::read_options read_options_of(arguments const& args) {
  io::read_options options{.sheet = args.text("sheet"),
                           .date_format = args.text("date-format"),
                           .timezone = args.text("timezone"),
                           .omx_names = args.all("omx")};
  if (args.text("decimal") != "auto") options.decimal_mark = args.text("decimal") == "comma" ? ',' : '.';
  if (args.has("timezone")) local_clock const checked(options.timezone);
  for (auto const& words : args.all("column")) {
    auto const equals = words.find('=');
    if (equals == std::string::npos || equals == 0 || equals + 1 == words.size()) {
      throw call_error("--column cannot be " + in_quotes(words), "Write ROLE=HEADER, as in --column trips=flow.");
    }
    options.columns[lower_case(trimmed(words.substr(0, equals)))].emplace_back(trimmed(words.substr(equals + 1)));
  }
  return options;
}

void apply_general_options(arguments const& args, run_context& context) {
  if (args.has("threads")) context.threads = args.whole_number("threads");
  if (args.has("temp-dir")) context.temporary_root = args.text("temp-dir");
  context.seed = static_cast<std::uint64_t>(args.number("seed"));
  context.memory_bytes = static_cast<std::size_t>(args.number("memory")) << 20;
}

io::role traveller_role(std::string const& name, id_pool* pool) {
  if (name == "card") return {name, io::value_kind::serial, {"card_id", "token_id"}, pool};
  if (name == "vehicle_id") return {name, io::value_kind::id, {"vehicle.vehicle.id", "vehicle", "bus"}, pool};
  return {name,
          io::value_kind::id,
          {"device_id", "user_id", "user", "uid", "vehicle_id", "vehicle", "taxi_id", "cab_id", "phone_id"},
          pool};
}

int slot_seconds_of(std::string const& words) {
  auto const digits = words.substr(0, words.find_first_not_of("0123456789")),
             unit = lower_case(words.substr(digits.size()));
  int const scale = unit == "m" || unit == "min" ? 60
                    : unit == "h"                ? seconds_per_hour
                    : unit == "d"                ? seconds_per_day
                                                 : 0;
  int const seconds = !digits.empty() && digits.size() < 5 ? std::stoi(digits) * scale : 0;
  if (seconds == 0 || seconds_per_day % seconds != 0)
    throw call_error("--slot cannot be " + in_quotes(words), "Give a length that divides the day, such as 15m or 1h.");
  return seconds;
}

std::optional<epoch_seconds> time_of(arguments const& args, std::string const& name) {
  if (!args.has(name)) return std::nullopt;
  auto const found = io::parse_time(args.text(name));
  if (found && found->is_instant && args.has("timezone"))
    return local_clock(args.text("timezone")).to_local(found->seconds);
  if (!found || found->is_instant) {
    throw call_error("--" + name + " cannot be " + in_quotes(args.text(name)),
                     "Write a local time as in '2024-03-31 09:00', or add --timezone to one with an offset.");
  }
  return found->seconds;
}

std::optional<epoch_day> date_of(arguments const& args, std::string const& name) {
  if (!args.has(name)) return std::nullopt;
  auto const found = io::parse_time(args.text(name));
  if (!found || found->is_instant || second_of_day(found->seconds) != 0) {
    throw call_error("--" + name + " cannot be " + in_quotes(args.text(name)), "Write a date as in 2024-03-31.");
  }
  return day_of(found->seconds);
}

}  // namespace tripcast::commands
