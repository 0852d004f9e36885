#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/private_folder.h"

namespace tripcast {

// Throws, with the reason, unless `path` is a file that can be read.
void require_file(std::filesystem::path const& path);

// Whether a name, such as <counts>, stands for something in memory.
inline bool is_held_name(std::string_view name) { return name.starts_with('<') && name.ends_with('>'); }

// The files that the paths and glob patterns name, sorted, each once.
std::vector<std::filesystem::path> expand_globs(std::vector<std::string> const& patterns);

// In lower case, with its dot; ".gz" comes with the extension before it.
std::string extension_of(std::filesystem::path const& path);

// The name without folders and without that extension.
std::string bare_name(std::filesystem::path const& path);

// Each file's bare name, or their whole paths if two folders have a file of one name.
std::vector<std::string> file_labels(std::vector<std::filesystem::path> const& paths);

// What to call the files that some patterns name.
std::string files_name(std::vector<std::string> const& patterns, std::vector<std::filesystem::path> const& paths);

// A file whose every failure is an error that names it.
class binary_file {
 public:
  binary_file(std::filesystem::path const& path, char const* mode);
  // Returns how many bytes there were.
  std::size_t read(void* bytes, std::size_t count);
  void write(void const* bytes, std::size_t count);
  void write(std::string_view text) { write(text.data(), text.size()); }
  // A full disk may show only here, so writers must call it.
  void close();

 private:
  struct closer {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };
  std::string name_;
  std::unique_ptr<std::FILE, closer> file_;
};

void write_text(std::filesystem::path const& path, std::string_view text);

// An output that is written under a hidden name beside its target, and takes the target's place only on `commit`.
class staged_file {
 public:
  explicit staged_file(std::filesystem::path const& target);

  // Where to write. It ends in the target's own name, so formats follow from it as usual.
  std::filesystem::path const& path() const { return path_; }
  void commit();

 private:
  std::filesystem::path target_, path_;
  std::optional<private_folder> folder_;
};

}  // namespace tripcast
