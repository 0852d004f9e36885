#include <algorithm>
#include <format>

#include "commands/execution.h"
#include "commands/options.h"
#include "core/files.h"
#include "core/text.h"
#include "io/table_writer.h"

namespace tripcast::commands {
namespace {

namespace fs = std::filesystem;

void require_not_among(std::string const& output, std::ranges::range auto const& inputs) {
  std::error_code absent;
  if (std::ranges::any_of(inputs, [&](fs::path const& path) { return fs::equivalent(path, output, absent); }))
    throw call_error(output + " is an input of this command", "Write to another file.");
}

void require_not_an_input(std::string const& output, command const& chosen, arguments const& args) {
  std::error_code absent;
  if (!fs::exists(output, absent)) return;
  for (auto const& declared : chosen.options) {
    if (declared.type != value_type::input_path) continue;
    for (auto const& pattern : args.all(declared.name)) {
      bool const is_pattern = !fs::exists(pattern, absent) && pattern.find_first_of("*?[") != std::string::npos;
      require_not_among(output, is_pattern ? expand_globs({pattern}) : std::vector<fs::path>{pattern});
    }
  }
}

// Outputs are checked and opened before the work, so that a slip costs no time.
void stage(std::map<std::string, staged_file>& outputs, std::string const& name,
           std::vector<std::string> const& extensions, command const& chosen, arguments const& args) {
  if (!args.has(name) || is_held_name(args.text(name))) return;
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

std::shared_ptr<std::vector<table> const> collect(table_stream& rows, run_context const& context) {
  auto const batches = std::make_shared<std::vector<table>>();
  while (rows.next()) batches->push_back(rows.batch()), context.check_stop();
  if (batches->empty()) batches->push_back(rows.batch());
  return batches;
}

}  // namespace

json describe_inputs(std::span<input_log const> inputs) {
  json list = json::array();
  for (auto const& log : inputs) {
    json dropped = json::object();
    for (auto const& [cause, tally] : log.dropped) dropped[cause] = tally.rows;
    list.push_back({{"file", log.file}, {"rows", log.rows}, {"dropped", dropped}, {"notes", log.notes}});
  }
  return list;
}

execution::execution(command const& chosen, option_values given, run_context& context, io::held_inputs held)
    : chosen_(chosen),
      args_(chosen.options, std::move(given)),
      files_(read_options_of(args_), context, std::move(held)) {
  apply_general_options(args_, context);
  std::map<std::string, staged_file> outputs;  // by option
  for (auto const& declared : chosen.options) {
    if (declared.name == "out" && !chosen.writes_own_files) stage(outputs, "out", chosen.out_extensions, chosen, args_);
    if (declared.name == "report") stage(outputs, "report", {".html", ".htm"}, chosen, args_);
    if (declared.type == value_type::output_table) stage(outputs, declared.name, io::table_extensions(), chosen, args_);
  }

  auto made = chosen.run({args_, files_, context});
  files_.require_columns_used();
  // Such as a table inside a folder that was given as an input.
  for (auto const& [name, file] : outputs) require_not_among(args_.text(name), context.files_read);
  if (outputs.contains("out")) write_product(made, outputs.at("out").path(), files_);
  if (is_held_name(args_.text("out"))) keep_product(made);
  for (auto const& [name, make] : made.tables) {
    if (!args_.has(name)) continue;
    auto rows = make();
    outputs.contains(name) ? io::write_table(rows, outputs.at(name).path(), files_)
                           : void(tables[name] = collect(rows, context));
  }
  summary = made.summary();
  if (args_.has("report")) draw_ = std::move(made.page);
  if (outputs.contains("report")) write_text(outputs.at("report").path(), report());
  if (!outputs.empty()) context.check_stop();
  for (auto& [name, file] : outputs) {
    file.commit();
    summary[summary.contains(name) ? name + "_file" : name] = args_.text(name);
  }
  summary["inputs"] = describe_inputs(context.inputs);
  summary["warnings"] = context.warnings;
}

void execution::keep_product(result& made) {
  if (auto const* const matrix = std::get_if<io::matrix_output>(&made.product)) made.product = long_table(matrix->rows);
  if (auto* const rows = std::get_if<table_stream>(&made.product)) tables["out"] = collect(*rows, files_.context);
  if (auto* const file = std::get_if<model_file>(&made.product)) model = std::move(*file);
}

std::string const& execution::report() {
  if (!draw_) return report_;
  report::page page{chosen_.name(), summary.at("finding"), args_.text("title")};
  draw_(page);
  report::add_inputs(page, files_.context.inputs, files_.context.warnings);
  draw_ = nullptr;
  return report_ = report::to_html(page);
}

json execute(command const& chosen, option_values given, run_context& context) {
  return execution(chosen, std::move(given), context).summary;
}

}  // namespace tripcast::commands
