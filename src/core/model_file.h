#pragma once

#include <cstdint>
#include <cstring>
#include <filesystem>
#include <map>
#include <string>
#include <type_traits>
#include <vector>

#include "core/error.h"
#include "core/json.h"

namespace tripcast {

constexpr std::uint32_t model_format_version = 1;

// Every saved model: a JSON header and named arrays. docs/architecture.md gives the bytes.
struct model_file {
  std::string kind;  // the tool that reads it
  json header = json::object();
  std::map<std::string, std::vector<char>> blobs;

  template <typename T>
  void put(std::string const& name, std::vector<T> const& values) {
    static_assert(std::is_trivially_copyable_v<T>);
    auto const* bytes = reinterpret_cast<char const*>(values.data());
    blobs[name].assign(bytes, bytes + values.size() * sizeof(T));
  }

  template <typename T>
  std::vector<T> get(std::string const& name) const {
    auto const found = blobs.find(name);
    check(found != blobs.end() && found->second.size() % sizeof(T) == 0, name);
    std::vector<T> values(found->second.size() / sizeof(T));
    if (!values.empty()) std::memcpy(static_cast<void*>(values.data()), found->second.data(), found->second.size());
    return values;
  }

  // An array that must have this many values.
  template <typename T>
  std::vector<T> get(std::string const& name, std::size_t size) const {
    auto values = get<T>(name);
    check(values.size() == size, name);
    return values;
  }

  // Refuses a model whose `part` contradicts the rest.
  static void check(bool is_consistent, std::string const& part);
};

void write_model(model_file const& model, std::filesystem::path const& path);
model_file read_model(std::filesystem::path const& path, std::string const& kind);

}  // namespace tripcast
