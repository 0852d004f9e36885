#pragma once

#include <stdexcept>
#include <string>

namespace tripcast {

// The values are the program's exit statuses.
enum class fault { bug = 1, wrong_call = 2, unusable_input = 3, interrupted = 130 };

// The one error type. Its text is "place: cause. Remedy."
class error : public std::runtime_error {
 public:
  error(fault kind, std::string const& place, std::string const& cause, std::string const& remedy);
  fault kind() const { return kind_; }

 private:
  fault kind_;
};

error input_error(std::string const& place, std::string const& cause, std::string const& remedy);
error call_error(std::string const& cause, std::string const& remedy);

// For a failed system call, with the cause taken from errno.
error file_error(std::string const& path, std::string const& action);

// What any exception means to a user.
error as_error(std::exception const& failure);

// Throws if an assumption of our own is broken.
void expect(bool holds, char const* assumption);

}  // namespace tripcast
