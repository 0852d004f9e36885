#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace tripcast::io {

struct http_request {
  std::string_view method, path, content_type, authorization, body;  // the path is still escaped, and has no query
};

struct http_response {
  int status = 200;
  std::string_view content_type;
  std::shared_ptr<std::string const> body;
};

struct http_settings {
  std::string host;
  int port = 0;  // any free one, if 0
  std::size_t most_connections = 1000, most_body_bytes = 16 << 20;
  int request_seconds = 30;  // to send a request and take its answer
  // Sees a request that has a body before that body is read, and may turn it away.
  std::function<std::optional<http_response>(http_request const&)> refuse;
  std::function<http_response(http_request const&)> answer;
};

// Serves every connection from one thread of its own, which never waits for a client. When all connections are taken,
// a newcomer replaces the one that has gone longest without finishing a request.
class http_server {
 public:
  explicit http_server(http_settings settings);
  ~http_server();

  int port() const;

 private:
  class worker;
  std::unique_ptr<worker> worker_;
};

// {"error": ...}
http_response http_error(int status, std::string const& message);

}  // namespace tripcast::io
