#pragma once

#include <expected>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

namespace tripcast::io {

struct fetch_request {
  std::string url;
  std::vector<std::string> headers;  // "Name: value"
  int most_seconds = 10;
  std::size_t most_bytes = 64 << 20;
};

// The body, or what went wrong in words that hold neither the URL nor a header, since both may carry a key. For the
// same reason a redirect is not followed.
std::expected<std::string, std::string> fetch(fetch_request const& request, std::stop_token const& stop);

// With each %XX replaced.
std::string unescaped(std::string_view path);

}  // namespace tripcast::io
