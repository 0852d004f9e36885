#include <H5FDcore.h>
#include <H5PLpublic.h>

#include <algorithm>
#include <cmath>
#include <format>
#include <highfive/highfive.hpp>

#include "core/error.h"
#include "core/files.h"
#include "core/text.h"
#include "io/csv_text.h"
#include "io/formats/entries.h"

namespace tripcast::io {
namespace {

namespace h5 = HighFive;

// Planning packages write this for "no connection" without declaring it.
constexpr double undeclared_missing = 999'999;
constexpr std::size_t block_cells = 1 << 17;

// HDF5 can point into other files; an input must not make us read those.
void require_own_link(hid_t group, std::string const& name, std::string const& file) {
  H5L_info2_t link{};
  if (H5Lget_info2(group, name.c_str(), &link, H5P_DEFAULT) < 0 || link.type != H5L_TYPE_HARD) {
    throw input_error(file, in_quotes(name) + " is missing or is a link to elsewhere",
                      "Export the matrix as OMX again.");
  }
}

h5::DataSet own_dataset(h5::Group const& group, std::string const& name, std::string const& file) {
  require_own_link(group.getId(), name, file);
  auto dataset = group.getDataSet(name);
  auto const properties = dataset.getCreatePropertyList();
  if (H5Pget_external_count(properties.getId()) != 0 || H5Pget_layout(properties.getId()) == H5D_VIRTUAL) {
    throw input_error(file, in_quotes(name) + " keeps its values in another file", "Export the matrix as OMX again.");
  }
  return dataset;
}

std::vector<std::string> chosen_among(std::vector<std::string> names, read_options const& options) {
  auto const is_named = [&](std::string const& name) {
    return std::ranges::count(options.omx_names, lower_case(name), lower_case) > 0;
  };
  if (std::ranges::any_of(names, is_named)) std::erase_if(names, std::not_fn(is_named));
  return names;
}

// The 24 names in the order of their hours, if their numbers run from 0 to 23 or from 1 to 24.
std::optional<std::vector<std::string>> in_hour_order(std::vector<std::string> const& names) {
  std::map<int, std::string> by_hour;
  for (auto const& name : names) {
    auto const digits = name.find_first_of("0123456789");
    if (digits != std::string::npos) by_hour[std::stoi(name.substr(digits, 2))] = name;
  }
  if (names.size() != 24 || by_hour.size() != 24 || by_hour.rbegin()->first > 24 ||
      by_hour.rbegin()->first - by_hour.begin()->first != 23)
    return std::nullopt;
  std::vector<std::string> ordered;
  ordered.reserve(names.size());
  for (auto const& [hour, name] : by_hour) ordered.push_back(name);
  return ordered;
}

std::vector<std::string> labels_in(h5::DataSet const& lookup) {
  std::vector<std::string> labels;
  if (lookup.getDataType().getClass() == h5::DataTypeClass::String) {
    for (auto const& label : lookup.read<std::vector<std::string>>()) labels.emplace_back(id_in(label.c_str()));
  } else if (lookup.getDataType().getClass() == h5::DataTypeClass::Integer) {
    for (auto const number : lookup.read<std::vector<std::int64_t>>()) labels.push_back(std::to_string(number));
  } else {
    for (auto const number : lookup.read<std::vector<double>>()) labels.push_back(std::format("{:.15g}", number));
  }
  return labels;
}

// The zone ids along one dimension: from the one lookup that can name them, or else 1 to `count`.
std::vector<std::string> zone_ids(h5::File const& file, int dimension, std::size_t count, read_options const& options) {
  std::map<std::string, std::vector<std::string>> fitting;
  if (H5Lexists(file.getId(), "lookup", H5P_DEFAULT) > 0) {
    require_own_link(file.getId(), "lookup", file.getName());
    auto const group = file.getGroup("lookup");
    for (auto const& name : chosen_among(group.listObjectNames(), options)) {
      auto const lookup = own_dataset(group, name, file.getName());
      if (lookup.getDimensions() != std::vector{count}) continue;
      if (lookup.hasAttribute("DIM") && lookup.getAttribute("DIM").read<int>() != dimension) continue;
      if (auto labels = labels_in(lookup);
          id_pool(labels).size() == count && std::ranges::count(labels, std::string()) == 0)
        fitting[name] = std::move(labels);
    }
  }
  std::vector<std::string> names;
  for (auto const& [name, labels] : fitting) {
    if (names.empty() || labels != fitting.begin()->second) names.push_back(name);
  }
  if (names.size() > 1) {
    throw input_error(file.getName(), "several lookups could be the zone ids",
                      "Choose one with --omx: " + listed(names) + ".");
  }
  if (!fitting.empty()) return fitting.begin()->second;
  for (std::size_t i = 1; i <= count; ++i) names.push_back(std::to_string(i));
  return names;
}

void add_cells(h5::DataSet const& values, int hour, std::array<std::vector<id_index>, 2> const& zones,
               loaded_matrix& loaded, run_context const& context) {
  auto& [matrix, log] = loaded;
  auto const& [origins, destinations] = zones;
  bool const declares_missing =
      values.hasAttribute("NA") && values.getAttribute("NA").getDataType().getClass() != h5::DataTypeClass::String;
  double const missing = declares_missing ? values.getAttribute("NA").read<double>() : undeclared_missing;
  std::size_t const width = destinations.size(), block_rows = block_cells / width + 1;
  std::vector<double> block(block_rows * width);
  std::size_t missing_cells = 0;
  for (std::size_t first = 0; first < origins.size(); first += block_rows) {
    context.check_stop();
    auto const rows = std::min(block_rows, origins.size() - first);
    values.select({first, 0}, {rows, width}).read_raw(block.data());
    for (std::size_t i = 0; i < rows * width; ++i) {
      if (block[i] == 0) continue;
      if (block[i] == missing || std::isnan(block[i])) {
        ++missing_cells;
        continue;
      }
      auto const from = origins[first + i / width], to = destinations[i % width];
      require_valid_trips(
          block[i], [&] { return std::format("{}, from {} to {}", log.file, matrix.zones[from], matrix.zones[to]); });
      matrix.cells.push_back({from, to, hour, block[i]});
    }
  }
  log.rows += origins.size() * width;
  log.drop(std::format("cell marked as missing ({} or NaN)", missing), missing_cells);
}

void write_lookup(h5::File& file, id_pool const& zones) {
  auto const& ids = zones.names();
  auto group = file.createGroup("lookup");
  h5::DataSetCreateProps untimed;
  untimed.add(h5::Chunking(std::vector<hsize_t>{ids.size()}));
  H5Pset_obj_track_times(untimed.getId(), false);
  // Planning packages want whole numbers, where the ids are such.
  if (std::ranges::all_of(
          ids, [](auto const& id) { return is_digits(id) && id.size() < 10 && (id[0] != '0' || id == "0"); })) {
    std::vector<std::int32_t> numbers;
    numbers.reserve(ids.size());
    for (auto const& id : ids) numbers.push_back(std::stoi(id));
    group.createDataSet("zone", numbers, untimed);
    return;
  }
  h5::FixedLengthStringType const type(std::ranges::max(ids, {}, &std::string::size).size(),
                                       h5::StringPadding::NullPadded, h5::CharacterSet::Utf8);
  group.createDataSet("zone", h5::DataSpace(ids.size()), type, untimed).write(ids);
}

}  // namespace

loaded_matrix read_omx(std::filesystem::path const& path, session& reading) try {
  h5::SilenceHDF5 const silence;
  H5PLset_loading_state(0);  // a file must not make us load filter plug-ins
  h5::File const file(path.string(), h5::File::ReadOnly);
  loaded_matrix loaded{{}, {path.string()}};
  require_own_link(file.getId(), "data", loaded.log.file);
  auto const group = file.getGroup("data");
  auto names = chosen_among(group.listObjectNames(), reading.options);
  if (auto const hourly = in_hour_order(names)) {
    names = *hourly;
    loaded.matrix.is_hourly = true;
  } else if (names.size() != 1) {
    throw input_error(loaded.log.file, std::format("it has {} matrices, not one or one for each hour", names.size()),
                      "Choose one with --omx: " + listed(names) + ".");
  }
  auto const shape = own_dataset(group, names[0], loaded.log.file).getDimensions();
  std::array<std::vector<id_index>, 2> zones;
  for (int hour = 0; hour < std::ssize(names); ++hour) {
    auto const values = own_dataset(group, names[hour], loaded.log.file);
    if (shape.size() != 2 || values.getDimensions() != shape || std::ranges::min(shape) == 0 ||
        std::ranges::max(shape) > geo::most_zones) {
      throw input_error(loaded.log.file,
                        in_quotes(names[hour]) + " is not a matrix of the file's shape, with 1 to 100,000 zones",
                        "Export it again.");
    }
    for (int dimension = 0; dimension < 2 && hour == 0; ++dimension) {
      for (auto const& id : zone_ids(file, dimension, shape[dimension], reading.options))
        zones.at(dimension).push_back(loaded.matrix.zones.add(id));
    }
    add_cells(values, hour, zones, loaded, reading.context);
  }
  loaded.log.notes.push_back(names.size() == 1 ? "the matrix " + in_quotes(names[0]) : "a matrix for each hour");
  return loaded;
} catch (h5::Exception const& failure) {
  throw input_error(path.string(), std::format("this is not a whole OMX file ({})", failure.what()),
                    "Export or copy it again.");
}

void write_omx(matrix_rows const& matrix, std::filesystem::path const& path, run_context const& context) try {
  h5::SilenceHDF5 const silence;
  std::size_t const zones = matrix.zones.size(), hours = matrix.is_hourly ? 24 : 1;
  if (zones == 0) throw input_error(path.filename().string(), "OMX cannot hold a matrix with no zones", "Write .csv.");
  h5::FileAccessProps oldest;  // planning packages carry old HDF5 libraries
  oldest.add(h5::FileVersionBounds(H5F_LIBVER_EARLIEST, H5F_LIBVER_V18));
  // It is built in memory, since HDF5 crashes at exit once one of its writes has failed.
  H5Pset_fapl_core(oldest.getId(), 1 << 20, false);
  h5::File file(path.string(), h5::File::Truncate, oldest);
  // The reference library fails on a version of variable length, and leaves unchunked matrices out of its list.
  file.createAttribute("OMX_VERSION", h5::DataSpace::Scalar(),
                       h5::FixedLengthStringType(3, h5::StringPadding::NullPadded))
      .write(std::string("0.2"));
  file.createAttribute("SHAPE", std::vector<std::int32_t>(2, static_cast<std::int32_t>(zones)));
  write_lookup(file, matrix.zones);

  std::size_t const block_rows = std::clamp<std::size_t>(block_cells / 2 / zones, 1, zones);
  h5::DataSetCreateProps properties;
  properties.add(h5::Chunking({block_rows, zones}));
  properties.add(h5::Shuffle());
  properties.add(h5::Deflate(1));
  H5Pset_obj_track_times(properties.getId(), false);  // so that the same matrix gives the same bytes
  auto group = file.createGroup("data");
  std::vector<h5::DataSet> by_hour;
  by_hour.reserve(hours);
  for (std::size_t hour = 0; hour < hours; ++hour) {
    auto const name = matrix.is_hourly ? std::format("hour_{:02}", hour) : "trips";
    by_hour.push_back(group.createDataSet<double>(name, h5::DataSpace(zones, zones), properties));
  }
  for (std::size_t first = 0; first < zones; first += block_rows) {
    context.progress("Writing " + path.filename().string(), static_cast<double>(first) / static_cast<double>(zones));
    auto const rows = std::min(block_rows, zones - first);
    std::vector<trip_matrix::cell> cells;
    for (auto origin = first; origin < first + rows; ++origin) matrix.add_cells(static_cast<id_index>(origin), cells);
    std::vector<double> block(hours * rows * zones);
    for (auto const& cell : cells)
      block[(cell.hour * rows + cell.origin - first) * zones + cell.destination] = cell.trips;
    for (std::size_t hour = 0; hour < hours; ++hour)
      by_hour[hour].select({first, 0}, {rows, zones}).write_raw(&block[hour * rows * zones]);
  }
  file.flush();
  std::string image(std::max<ssize_t>(0, H5Fget_file_image(file.getId(), nullptr, 0)), '\0');
  expect(H5Fget_file_image(file.getId(), image.data(), image.size()) > 0, "HDF5 to give its file");
  write_text(path, image);
} catch (h5::Exception const& failure) {
  throw input_error(path.filename().string(), std::format("cannot be written ({})", failure.what()),
                    "Check the free disk space.");
}

}  // namespace tripcast::io
