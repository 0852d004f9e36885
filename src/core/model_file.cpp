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

}  // namespace

void model_file::check(bool is_consistent, std::string const& part) {
  if (!is_consistent) throw input_error("model", in_quotes(part) + " does not fit the rest", "Fit the model again.");
}

void write_model(model_file const& model, std::filesystem::path const& path) {
  json sizes = json::object();
  for (auto const& [name, bytes] : model.blobs) sizes[name] = bytes.size();
  auto const header =
      to_text({{"kind", model.kind}, {"written_by", TRIPCAST_VERSION}, {"model", model.header}, {"blobs", sizes}});
  preamble const start{.checksum = checksum_of(header, model), .header_bytes = header.size()};
  binary_file file(path, "wb");
  file.write(&start, sizeof start);
  file.write(header);
  for (auto const& [name, bytes] : model.blobs) file.write(bytes.data(), bytes.size());
  file.close();
}

model_file read_model(std::filesystem::path const& path, std::string const& kind) {
  require_file(path);
  auto const refusal = [&](std::string const& cause) {
    return input_error(path.string(), cause, std::format("Copy it again, or make one with `tripcast {} fit`.", kind));
  };
  binary_file file(path, "rb");
  preamble start{.magic = {}};
  std::size_t left = std::filesystem::file_size(path);
  auto const read = [&](auto& bytes, std::size_t count) {
    if (count > left) throw refusal("the model file is cut off or damaged");
    bytes.resize(count);
    left -= file.read(bytes.data(), count);
  };

  std::size_t const found = file.read(&start, sizeof start);
  left -= found;
  if (start.magic != magic_bytes) throw refusal("this is not a tripcast model file");
  if (found < sizeof start) throw refusal("the model file is cut off");
  if (start.version != model_format_version) {
    throw input_error(path.string(), std::format("the model file has format version {}", start.version),
                      std::format("This tripcast reads version {}; upgrade it.", model_format_version));
  }
  std::string header;
  read(header, start.header_bytes);
  model_file model;
  try {
    auto const fields = json::parse(header);
    model.kind = fields.at("kind");
    model.header = fields.at("model");
    for (auto const& [name, size] : fields.at("blobs").items()) read(model.blobs[name], size.get<std::size_t>());
  } catch (json::exception const&) {
    throw refusal("the model file's header is damaged");
  }
  if (left != 0 || checksum_of(header, model) != start.checksum) throw refusal("the model file fails its checksum");
  if (model.kind != kind) {
    throw input_error(path.string(), "this is a model for " + in_quotes(model.kind) + ", not " + in_quotes(kind),
                      std::format("Make one with `tripcast {} fit`.", kind));
  }
  return model;
}

}  // namespace tripcast
