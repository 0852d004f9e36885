#include <algorithm>
#include <format>

#include "commands/options.h"
#include "core/files.h"
#include "core/text.h"
#include "io/table_writer.h"

namespace tripcast::commands {
namespace {

namespace fs = std::filesystem;

void require_not_an_input(std::string const& output, command const& chosen, arguments const& args) {
  if (std::error_code absent; !fs::exists(output, absent)) return;
  for (auto const& declared : chosen.options) {
    if (declared.type != value_type::input_path) continue;
    for (auto const& pattern : args.all(declared.name)) {
      std::error_code absent;
      bool const is_pattern = !fs::exists(pattern, absent) && pattern.find_first_of("*?[") != std::string::npos;
      auto const is_output = [&](fs::path const& path) { return fs::equivalent(path, output, absent); };
      if (is_pattern ? std::ranges::any_of(expand_globs({pattern}), is_output) : is_output(pattern))
        throw call_error(output + " is an input of this command", "Write to another file.");
    }
  }
}

// Outputs are checked and opened before the work, so that a slip costs no time.
void stage(std::map<std::string, staged_file>& outputs, std::string const& name,
           std::vector<std::string> const& extensions, command const& chosen, arguments const& args) {
  if (!args.has(name)) return;
  auto const path = args.text(name);
  if (!extensions.empty() && std::ranges::count(extensions, extension_of(path)) == 0) {
    throw call_error(std::format("--{} {} has no extension that tells its format", name, path),
                     "End it in " + listed(extensions) + ".");
  }
  require_not_an_input(path, chosen, args);
  for (auto const& [other, file] : outputs) {
    if (fs::weakly_canonical(args.text(other)) != fs::weakly_canonical(path)) continue;
    throw call_error(std::format("--{} and --{} name the same file", other, name), "Give each its own.");
  }
  outputs.try_emplace(name, path);
}

void write_product(result& made, fs::path const& path, io::session& files) {
  if (auto* rows = std::get_if<table_stream>(&made.product)) io::write_table(*rows, path, files);
  if (auto const* matrix = std::get_if<io::matrix_output>(&made.product)) io::write_matrix(*matrix, path, files);
  if (auto const* model = std::get_if<model_file>(&made.product)) write_model(*model, path);
}

json describe(std::vector<input_log> const& inputs) {
  json list = json::array();
  for (auto const& log : inputs) {
    json dropped = json::object();
    for (auto const& [cause, tally] : log.dropped) dropped[cause] = tally.rows;
    list.push_back({{"file", log.file}, {"rows", log.rows}, {"dropped", dropped}, {"notes", log.notes}});
  }
  return list;
}

}  // namespace

json execute(command const& chosen, option_values given, run_context& context) {
  arguments const args(chosen.options, std::move(given));
  apply_general_options(args, context);
  std::map<std::string, staged_file> outputs;  // by option
  for (auto const& declared : chosen.options) {
    if (declared.name == "out" && !chosen.writes_own_files) stage(outputs, "out", chosen.out_extensions, chosen, args);
    if (declared.name == "report") stage(outputs, "report", {".html", ".htm"}, chosen, args);
    if (declared.type == value_type::output_table) stage(outputs, declared.name, io::table_extensions(), chosen, args);
  }

  io::session files(read_options_of(args), context);
  auto made = chosen.run({args, files, context});
  files.require_columns_used();
  if (outputs.contains("out")) write_product(made, outputs.at("out").path(), files);
  for (auto const& [name, make] : made.tables) {
    if (!outputs.contains(name)) continue;
    auto rows = make();
    io::write_table(rows, outputs.at(name).path(), files);
  }
  auto summary = made.summary();
  if (outputs.contains("report")) {
    report::page page{chosen.name(), summary.at("finding"), args.text("title")};
    made.page(page);
    report::add_inputs(page, context.inputs, context.warnings);
    write_text(outputs.at("report").path(), report::to_html(page));
  }
  if (!outputs.empty()) context.check_stop();
  for (auto& [name, file] : outputs) {
    file.commit();
    summary[summary.contains(name) ? name + "_file" : name] = args.text(name);
  }
  summary["inputs"] = describe(context.inputs);
  summary["warnings"] = context.warnings;
  return summary;
}

}  // namespace tripcast::commands
