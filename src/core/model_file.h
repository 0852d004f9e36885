#pragma once

#include <cstdint>
#include <cstring>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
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

std::string model_bytes(model_file const& model);
void write_model(model_file const& model, std::filesystem::path const& path);
// An empty `kind` takes any.
model_file parse_model(std::string_view bytes, std::string const& name, std::string const& kind);
model_file read_model(std::filesystem::path const& path, std::string const& kind);
void require_kind(model_file const& model, std::string const& name, std::string const& kind);

// A model in memory, which keeps what its tool has made of it.
class held_model {
 public:
  explicit held_model(model_file its_file) : file(std::move(its_file)) {}

  model_file const file;

  // `load(file)` is called once, and gives a shared pointer. One model is always loaded as one type.
  template <typename Loaded>
  Loaded const& loaded(auto const& load) const {
    std::scoped_lock const lock(mutex_);
    if (!loaded_) loaded_ = load(file);
    return *static_cast<Loaded const*>(loaded_.get());
  }

 private:
  mutable std::mutex mutex_;
  mutable std::shared_ptr<void const> loaded_;
};

}  // namespace tripcast
