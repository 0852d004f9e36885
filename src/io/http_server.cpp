#include "io/http_server.h"

#include <sys/resource.h>

#include <algorithm>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>
#include <format>
#include <list>
#include <thread>
#include <utility>

#include "core/error.h"
#include "core/json.h"

namespace tripcast::io {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using asio::ip::tcp;
using boost::system::error_code;
using std::chrono::steady_clock;
using socket_type = asio::basic_stream_socket<tcp, asio::io_context::executor_type>;

class connection;
using connection_list = std::list<connection*>;  // the one that has waited longest first

class connection : public std::enable_shared_from_this<connection> {
 public:
  connection(socket_type socket, http_settings const& settings, connection_list& all)
      : socket_(std::move(socket)), settings_(settings), all_(all), place_(all.insert(all.end(), this)) {}
  connection(connection const&) = delete;
  connection& operator=(connection const&) = delete;
  ~connection() { close(); }

  steady_clock::time_point since;

  void close() {
    if (!socket_.is_open()) return;
    all_.erase(place_);
    error_code failure;
    failure = socket_.close(failure);
  }

  void await_request() {
    since = steady_clock::now();
    all_.splice(all_.end(), all_, place_);
    parser_.emplace().body_limit(settings_.most_body_bytes);
    is_admitted_ = false;
    parse();
  }

 private:
  http_request request() const {
    auto const& message = parser_->get();
    std::string_view const target = message.target();
    return {message.method_string(), target.substr(0, target.find('?')), message[http::field::content_type],
            message[http::field::authorization], message.body()};
  }

  void read(void (connection::*then)()) {
    socket_.async_read_some(buffer_.prepare(is_admitted_ ? 65536 : 2048),
                            [self = shared_from_this(), then](error_code failure, std::size_t bytes) {
                              self->buffer_.commit(bytes);
                              if (!failure && self->socket_.is_open()) std::invoke(then, *self);
                            });
  }

  void parse() {
    while (buffer_.size() > 0) {
      error_code failure;
      buffer_.consume(parser_->put(buffer_.data(), failure));
      if (failure == http::error::need_more) break;
      if (failure == http::error::body_limit)
        return send(http_error(413, std::format("a body may have {} bytes", settings_.most_body_bytes)), false);
      if (failure) return send(http_error(400, "not an HTTP request: " + failure.message()), false);
      if (parser_->is_done()) return send(answer(), parser_->keep_alive());
      if (std::exchange(is_admitted_, true)) continue;
      if (auto refusal = settings_.refuse(request())) return send(std::move(*refusal), false);
      if (boost::beast::iequals(parser_->get()[http::field::expect], "100-continue"))
        return write("HTTP/1.1 100 Continue\r\n\r\n", nullptr, &connection::parse);
    }
    read(&connection::parse);
  }

  http_response answer() const {
    try {
      return settings_.answer(request());
    } catch (std::exception const&) {
      return http_error(500, "the server failed to answer");
    }
  }

  void send(http_response response, bool keeps_alive) {
    auto head = std::format(
        "HTTP/1.1 {} {}\r\nContent-Type: {}\r\nContent-Length: {}\r\nCache-Control: no-cache\r\n"
        "X-Content-Type-Options: nosniff\r\nConnection: {}\r\n\r\n",
        response.status, std::string_view(http::obsolete_reason(http::int_to_status(response.status))),
        response.content_type, response.body->size(), keeps_alive ? "keep-alive" : "close");
    write(std::move(head), parser_->get().method() == http::verb::head ? nullptr : std::move(response.body),
          keeps_alive ? &connection::await_request : &connection::drain);
  }

  void write(std::string head, std::shared_ptr<std::string const> body, void (connection::*then)()) {
    head_ = std::move(head);
    std::array<asio::const_buffer, 2> const parts{asio::buffer(head_),
                                                  body ? asio::buffer(*body) : asio::const_buffer()};
    asio::async_write(socket_, parts,
                      [self = shared_from_this(), body = std::move(body), then](error_code failure, std::size_t) {
                        if (!failure && self->socket_.is_open()) std::invoke(then, *self);
                      });
  }

  // Closing with bytes unread would reset the connection, and the client would lose the answer.
  void drain() {
    error_code failure;
    failure = socket_.shutdown(tcp::socket::shutdown_send, failure);
    buffer_.clear();
    read(&connection::drain);
  }

  socket_type socket_;
  http_settings const& settings_;
  connection_list& all_;
  connection_list::iterator place_;
  boost::beast::flat_buffer buffer_;
  std::optional<http::request_parser<http::string_body>> parser_;
  bool is_admitted_ = false;
  std::string head_;
};

}  // namespace

class http_server::worker {
 public:
  explicit worker(http_settings settings) : settings_(std::move(settings)) {
    constexpr rlim_t other_files = 64;
    if (rlimit files{}; getrlimit(RLIMIT_NOFILE, &files) == 0 && files.rlim_cur > 2 * other_files)
      settings_.most_connections = std::min<std::size_t>(settings_.most_connections, files.rlim_cur - other_files);
    try {
      acceptor_ = {events_, {asio::ip::make_address(settings_.host), static_cast<std::uint16_t>(settings_.port)}};
    } catch (boost::system::system_error const& failure) {
      throw call_error(
          std::format("cannot listen on {} port {} ({})", settings_.host, settings_.port, failure.code().message()),
          "Give --host a numeric address of this machine, and --port a free port.");
    }
    port = acceptor_.local_endpoint().port();
    sweep();
    thread_ = std::jthread([this](std::stop_token const& token) {
      std::stop_callback const stopper(token, [this] { events_.stop(); });
      events_.run();
    });
  }

  int port = 0;

 private:
  void accept() {
    acceptor_.async_accept(events_.get_executor(), [this](error_code failure, socket_type socket) {
      is_accepting_ = !failure;  // out of descriptors, say: the next sweep tries again
      if (failure) return;
      if (connections_.size() >= settings_.most_connections) connections_.front()->close();
      failure = socket.set_option(tcp::no_delay(true), failure);
      std::make_shared<connection>(std::move(socket), settings_, connections_)->await_request();
      accept();
    });
  }

  void sweep() {
    auto const oldest = steady_clock::now() - std::chrono::seconds(settings_.request_seconds);
    while (!connections_.empty() && connections_.front()->since < oldest) connections_.front()->close();
    if (!std::exchange(is_accepting_, true)) accept();
    timer_.expires_after(std::chrono::milliseconds(250));
    timer_.async_wait([this](error_code) { sweep(); });
  }

  http_settings settings_;
  connection_list connections_;  // outlives the events, which own the connections
  asio::io_context events_{1};
  tcp::acceptor acceptor_{events_};
  asio::steady_timer timer_{events_};
  bool is_accepting_ = false;
  std::jthread thread_;
};

http_server::http_server(http_settings settings) : worker_(std::make_unique<worker>(std::move(settings))) {}
http_server::~http_server() = default;
int http_server::port() const { return worker_->port; }

http_response http_error(int status, std::string const& message) {
  return {status, "application/json", std::make_shared<std::string const>(to_text({{"error", message}}))};
}

}  // namespace tripcast::io
