#include "core/files.h"

#include <fcntl.h>
#include <glob.h>
#include <unistd.h>

#include <cstdlib>
#include <map>
#include <span>

#include <algorithm>

#include "core/error.h"
#include "core/ids.h"
#include "core/text.h"

namespace tripcast {
namespace fs = std::filesystem;

void require_file(fs::path const& path) {
  if (access(path.c_str(), R_OK) != 0) throw file_error(path.string(), "be read");
  if (!fs::is_regular_file(path)) {
    throw input_error(path.string(), "this is a folder, pipe or device", "Name a file, or files by a pattern.");
  }
}

std::vector<fs::path> expand_globs(std::vector<std::string> const& patterns) {
  std::map<fs::path, fs::path> by_real_path;
  auto const add = [&](fs::path const& path) {
    require_file(path);
    by_real_path.emplace(fs::canonical(path), path);
  };
  for (auto const& pattern : patterns) {
    if (is_held_name(pattern)) {
      by_real_path.emplace(pattern, pattern);
      continue;
    }
    if (access(pattern.c_str(), F_OK) == 0 || pattern.find_first_of("*?[") == std::string::npos) {
      add(pattern);
      continue;
    }
    glob_t found{};
    std::unique_ptr<glob_t, void (*)(glob_t*)> const owner(&found, globfree);
    if (glob(pattern.c_str(), 0, nullptr, &found) != 0) {
      throw input_error(pattern, "no file matches this pattern", "Check the folder and the extension.");
    }
    for (char const* name : std::span(found.gl_pathv, found.gl_pathc)) add(name);
  }
  std::vector<fs::path> paths;
  paths.reserve(by_real_path.size());
  for (auto const& [real, given] : by_real_path) paths.push_back(given);
  return paths;
}

std::string extension_of(fs::path const& path) {
  auto const last = lower_case(path.extension().string());
  return last == ".gz" ? lower_case(path.stem().extension().string()) + last : last;
}

std::string bare_name(fs::path const& path) {
  auto const name = path.filename().string();
  return name.substr(0, name.size() - extension_of(path).size());
}

std::vector<std::string> file_labels(std::vector<std::filesystem::path> const& paths) {
  std::vector<std::string> labels(paths.size());
  std::ranges::transform(paths, labels.begin(), bare_name);
  if (id_pool(labels).size() < labels.size()) std::ranges::copy(paths, labels.begin());
  return labels;
}

std::string files_name(std::vector<std::string> const& patterns, std::vector<std::filesystem::path> const& paths) {
  return paths.size() == 1 ? paths[0].string() : listed(patterns, 1) + " (" + counted(paths.size(), "file") + ")";
}

binary_file::binary_file(fs::path const& path, char const* mode)
    : name_(path.string()), file_(std::fopen(path.c_str(), mode)) {
  if (!file_) throw file_error(name_, "be opened");
}

std::size_t binary_file::read(void* bytes, std::size_t count) {
  if (count == 0) return 0;
  auto const found = std::fread(bytes, 1, count, file_.get());
  if (std::ferror(file_.get()) != 0) throw file_error(name_, "be read");
  return found;
}

void binary_file::write(void const* bytes, std::size_t count) {
  if (count > 0 && std::fwrite(bytes, 1, count, file_.get()) != count) throw file_error(name_, "be written");
}

void binary_file::close() {
  if (std::fclose(file_.release()) != 0) throw file_error(name_, "be written");
}

void write_text(fs::path const& path, std::string_view text) {
  binary_file file(path, "wb");
  file.write(text);
  file.close();
}

staged_file::staged_file(fs::path const& target) {
  std::error_code unreadable;
  target_ = fs::weakly_canonical(fs::absolute(target), unreadable);  // a link's file is replaced, not the link
  if (unreadable) target_ = fs::absolute(target);
  if (!target.has_filename() || (fs::exists(target_, unreadable) && !fs::is_regular_file(target_))) {
    throw call_error(target.string() + " is a folder or a device", "Name a file to write.");
  }
  path_ = folder_.emplace(target_.parent_path(), ".tripcast-partial-", target.string()).path() / target.filename();
}

void staged_file::commit() {
  int const descriptor = open(path_.c_str(), O_RDONLY);
  bool const is_on_disk = descriptor >= 0 && fsync(descriptor) == 0;
  if (descriptor >= 0) close(descriptor);
  if (fs::exists(target_)) fs::permissions(path_, fs::status(target_).permissions());  // private stays private
  if (!is_on_disk || std::rename(path_.c_str(), target_.c_str()) != 0) throw file_error(target_.string(), "be written");
}

}  // namespace tripcast
