#pragma once

#include <mutex>

#include "commands/eta/serve/snapshot.h"
#include "commands/eta/serve/sources.h"
#include "commands/eta/serve/status.h"
#include "io/http_server.h"

namespace tripcast::commands::serve {

// The latest of something that one thread makes and another reads.
template <typename T>
class latest {
 public:
  std::shared_ptr<T const> load() const {
    std::scoped_lock const lock(mutex_);
    return value_;
  }
  void store(std::shared_ptr<T const> value) {
    std::scoped_lock const lock(mutex_);
    value_.swap(value);
  }

 private:
  mutable std::mutex mutex_;
  std::shared_ptr<T const> value_;
};

struct noticeboard {
  latest<snapshot> forecasts;
  latest<status> health;
};

// What each path answers. Only the HTTP thread calls it.
class answers {
 public:
  // POST is off unless there are both an inbox and a token.
  answers(noticeboard const& board, live_source* inbox, std::string token);

  std::optional<io::http_response> refuse(io::http_request const& request) const;
  io::http_response answer(io::http_request const& request);

 private:
  io::http_response post(io::http_request const& request) const;
  io::http_response stop(std::shared_ptr<snapshot const> const& moment, std::string const& id);

  noticeboard const& board_;
  live_source* inbox_;
  std::string token_;
  std::map<std::string_view, io::http_response> files_;
  std::weak_ptr<snapshot const> boards_of_;
  std::vector<shared_text> boards_;  // by stop, as they are asked for
};

}  // namespace tripcast::commands::serve
