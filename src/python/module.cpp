// tripcast._native: runs a command on words and on things in memory. python/tripcast makes that pleasant.

#include <nanobind/nanobind.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <future>
#include <ranges>
#include <utility>

#include "commands/execution.h"
#include "commands/options.h"
#include "core/files.h"
#include "io/arrow_table.h"
#include "io/csv_text.h"
#include "io/roles.h"

namespace tripcast::python {
namespace {

namespace nb = nanobind;

constexpr char const* stream_capsule = "arrow_array_stream";

nb::bytes as_bytes(std::string const& text) { return nb::bytes(text.data(), text.size()); }

// Does the work on another thread, so that this one can let go of the GIL and still hear Ctrl-C.
void patiently(std::atomic<bool>& stop, std::function<void()> const& work) {
  auto done = std::async(std::launch::async, work);
  auto const has_ended = [&] {
    nb::gil_scoped_release const unlocked;
    return done.wait_for(std::chrono::milliseconds(50)) == std::future_status::ready;
  };
  std::exception_ptr interruption;
  while (!has_ended()) {
    if (PyErr_CheckSignals() != 0) interruption = std::make_exception_ptr(nb::python_error()), stop = true;
  }
  stop = false;
  if (interruption) std::rethrow_exception(interruption);
  try {
    done.get();
  } catch (std::exception const& failure) {
    throw as_error(failure);
  }
}

io::held_input held_from(std::string const& name, nb::handle value) {
  if (nb::isinstance<held_model>(value)) return nb::cast<std::shared_ptr<held_model>>(value);
  if (nb::isinstance<nb::str>(value)) return nb::cast<std::string>(value);
  auto* const stream = static_cast<io::arrow_stream*>(PyCapsule_GetPointer(value.ptr(), stream_capsule));
  if (stream == nullptr) throw nb::python_error();
  nb::gil_scoped_release const unlocked;
  return std::make_shared<io::arrow_table const>(*stream, name);
}

class run {
 public:
  run(std::string const& name, commands::option_values values, nb::dict const& inputs, std::size_t parts,
      std::vector<std::vector<nb::bytes>> const& received) {
    io::held_inputs held;
    for (auto const& [key, value] : inputs) {
      auto const& own = held[nb::cast<std::string>(key)] = held_from(nb::cast<std::string>(key), value);
      auto const* const rows = std::get_if<std::shared_ptr<io::arrow_table const>>(&own);
      if (rows != nullptr && values["timezone"].empty() && !(*rows)->timezone().empty())
        values["timezone"] = {(*rows)->timezone()};
    }
    timezone_ = values["timezone"].empty() ? "UTC" : values["timezone"][0];
    if (parts > 0) context_.part.emplace(parts);
    for (auto const& exchange : received) {
      for (auto& own = context_.part->received.emplace_back(); auto const& message : exchange)
        own.emplace_back(message.c_str(), message.size());
    }
    context_.stop_requested = &stop_;
    context_.on_notice = [](std::string const& text) { std::fprintf(stderr, "tripcast: %s\n", text.c_str()); };
    try {
      patiently(stop_,
                [&] { done_.emplace(commands::command_named(name), std::move(values), context_, std::move(held)); });
    } catch (cluster_part::paused& pause) {
      messages_ = std::move(pause.messages);
    }
  }

  std::string summary() const {
    return to_text(done_
                       ? done_->summary
                       : json{{"inputs", commands::describe_inputs(context_.inputs)}, {"warnings", context_.warnings}});
  }
  std::vector<nb::bytes> messages() const { return {std::from_range, messages_ | std::views::transform(as_bytes)}; }
  std::vector<std::string> tables() const { return {std::from_range, done_->tables | std::views::keys}; }
  std::shared_ptr<held_model> take_model() {
    return done_->model ? std::make_shared<held_model>(*std::exchange(done_->model, std::nullopt)) : nullptr;
  }

  nb::capsule stream(std::string const& name) const {
    auto* const exported = new io::arrow_owned<io::arrow_stream>;
    nb::capsule owner(exported, stream_capsule,
                      [](void* own) noexcept { delete static_cast<io::arrow_owned<io::arrow_stream>*>(own); });
    io::export_arrow(done_->tables.at(name), timezone_, *exported);
    return owner;
  }

  std::string report() {
    std::string page;
    patiently(stop_, [&] {
      std::scoped_lock const lock(drawing_);
      page = done_->report();
    });
    return page;
  }

 private:
  std::atomic<bool> stop_ = false;
  std::mutex drawing_;
  run_context context_;
  std::optional<commands::execution> done_;
  std::vector<std::string> messages_;
  std::string timezone_;
};

// The header of the column that a command reads a role from.
std::string key_column(std::string const& role_name, io::text_row const& header, std::vector<std::string> const& named,
                       std::string const& file) {
  run_context context;
  io::session reading({.columns = {{role_name, named}}}, context);
  auto const wanted = commands::traveller_role(role_name, nullptr);
  auto const column = io::find_column(header, wanted, file, reading);
  if (!column) io::refuse_missing(wanted, header, file);
  return header[*column];
}

void raise_typed(std::exception_ptr const& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (error const& failure) {
    char const* const type = failure.kind() == fault::wrong_call       ? "CallError"
                             : failure.kind() == fault::unusable_input ? "InputError"
                                                                       : "InternalError";
    PyErr_SetObject(nb::module_::import_("tripcast._errors").attr(type).ptr(),
                    as_bytes(failure.what()).attr("decode")("utf-8", "replace").ptr());
  }
}

}  // namespace
}  // namespace tripcast::python

NB_MODULE(_native, module) {
  using namespace tripcast;
  using namespace tripcast::python;
  nb::register_exception_translator(raise_typed);
  nb::set_leak_warnings(false);
  module.attr("version") = TRIPCAST_VERSION;
  nb::class_<held_model>(module, "Model")
      .def_static("read", [](std::string const& path) { return std::make_shared<held_model>(read_model(path, "")); })
      .def_static(
          "from_bytes",
          [](nb::bytes const& bytes) {
            return std::make_shared<held_model>(parse_model({bytes.c_str(), bytes.size()}, "the pickled model", ""));
          })
      .def("to_bytes", [](held_model const& own) { return as_bytes(model_bytes(own.file)); })
      .def("write",
           [](held_model const& own, std::string const& path) {
             staged_file file(path);
             write_model(own.file, file.path());
             file.commit();
           })
      .def_prop_ro("kind", [](held_model const& own) { return own.file.kind; })
      .def_prop_ro("method", [](held_model const& own) { return own.file.header.value("method", ""); });
  nb::class_<run>(module, "Run")
      .def(nb::init<std::string const&, commands::option_values, nb::dict const&, std::size_t,
                    std::vector<std::vector<nb::bytes>> const&>())
      .def("summary", &run::summary)
      .def("messages", &run::messages)
      .def("tables", &run::tables)
      .def("take_model", &run::take_model)
      .def("stream", &run::stream)
      .def("report", &run::report);
  module.def("key_column", key_column);
  module.def("id_in", [](std::string const& cell) { return std::string(io::id_in(cell)); });
}
