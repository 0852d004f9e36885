#include "core/model_file.h"

#include <zlib.h>

#include <array>
#include <bit>
#include <format>

#include "core/files.h"
#include "core/text.h"

namespace tripcast {
namespace {

static_assert(std::endian::native == std::endian::little, "model files are little-endian");

constexpr std::array<char, 8> magic_bytes{'T', 'R', 'I', 'P', 'C', 'A', 'S', 'T'};

struct preamble {
  std::array<char, 8> magic = magic_bytes;
  std::uint32_t version = model_format_version;
  std::uint32_t checksum = 0;  // CRC-32 of the header and the blobs
  std::uint64_t header_bytes = 0;
};

std::uint32_t checksum_of(std::string const& header, model_file const& model) {
  auto const add = [](uLong sum, auto const& bytes) {
    return bytes.empty() ? sum : crc32_z(sum, reinterpret_cast<Bytef const*>(bytes.data()), bytes.size());
  };
  auto sum = add(0, header);
  for (auto const& [name, bytes] : model.blobs) sum = add(sum, bytes);
  return static_cast<std::uint32_t>(sum);
}

void emit_model(model_file const& model, auto const& write) {
  json sizes = json::object();
  for (auto const& [name, bytes] : model.blobs) sizes[name] = bytes.size();
  auto const header =
      to_text({{"kind", model.kind}, {"written_by", TRIPCAST_VERSION}, {"model", model.header}, {"blobs", sizes}});
  preamble const start{.checksum = checksum_of(header, model), .header_bytes = header.size()};
  write({reinterpret_cast<char const*>(&start), sizeof start});
  write(header);
  for (auto const& [name, bytes] : model.blobs) write({bytes.data(), bytes.size()});
}

model_file take_model(std::size_t left, std::string const& name, std::string const& kind, auto const& fetch) {
  auto const refusal = [&](std::string const& cause) {
    return input_error(name, cause, "Copy it again, or fit it anew.");
  };
  auto const read = [&](auto& bytes, std::size_t count) {
    if (count > left) throw refusal("the model file is cut off or damaged");
    bytes.resize(count);
    fetch(bytes.data(), count);
    left -= count;
  };
  preamble start{.magic = {}};
  fetch(&start, std::min(left, sizeof start));
  if (start.magic != magic_bytes)
    throw input_error(name, "this is not a tripcast model file",
                      "Give what `fit` wrote; a model comes before other inputs.");
  if (left < sizeof start) throw refusal("the model file is cut off");
  left -= sizeof start;
  if (start.version != model_format_version) {
    throw input_error(name, std::format("the model file has format version {}", start.version),
                      std::format("This tripcast reads version {}; upgrade it.", model_format_version));
  }
  std::string header;
  read(header, start.header_bytes);
  model_file model;
  try {
    auto fields = parse_shallow(header);
    model.kind = fields.at("kind");
    model.header = std::move(fields.at("model"));
    for (auto const& [blob, size] : fields.at("blobs").items())
      read(model.blobs[blob], size.template get<std::size_t>());
  } catch (json::exception const&) {
    throw refusal("the model file's header is damaged");
  }
  if (left != 0 || checksum_of(header, model) != start.checksum) throw refusal("the model file fails its checksum");
  require_kind(model, name, kind);
  return model;
}

}  // namespace

void model_file::check(bool is_consistent, std::string const& part) {
  if (!is_consistent) throw input_error("model", in_quotes(part) + " does not fit the rest", "Fit the model again.");
}

std::string model_bytes(model_file const& model) {
  std::string bytes;
  emit_model(model, [&](std::string_view part) { bytes += part; });
  return bytes;
}

void write_model(model_file const& model, std::filesystem::path const& path) {
  binary_file file(path, "wb");
  emit_model(model, [&](std::string_view part) { file.write(part); });
  file.close();
}

model_file parse_model(std::string_view bytes, std::string const& name, std::string const& kind) {
  return take_model(bytes.size(), name, kind, [&](void* to, std::size_t count) {
    bytes.remove_prefix(bytes.copy(static_cast<char*>(to), count));
  });
}

model_file read_model(std::filesystem::path const& path, std::string const& kind) {
  require_file(path);
  binary_file file(path, "rb");
  return take_model(std::filesystem::file_size(path), path.string(), kind,
                    [&](void* to, std::size_t count) { file.read(to, count); });
}

void require_kind(model_file const& model, std::string const& name, std::string const& kind) {
  if (kind.empty() || model.kind == kind) return;
  throw input_error(name, "this is a model for " + in_quotes(model.kind) + ", not " + in_quotes(kind),
                    std::format("Make one with `tripcast {} fit`.", kind));
}

}  // namespace tripcast
